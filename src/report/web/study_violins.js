// SPDX-License-Identifier: BSD-3-Clause
// Split violins of a counter's deviations: quiet runs above the line, noisy ones below.

const SMOOTHING = [1, 4, 6, 4, 1].map(part => part / 16);
const MOST_VIOLINS = 64;

/**
 * Where it starts, in percent. Bin 0 is not on this scale: it has what does not deviate at all.
 * @param {Tallies['bins']} bins @param {number} bin
 */
function binPercent(bins, bin) {
  return 10 ** (bins.least_decade + (bin - 1) / bins.per_decade);
}

/** @param {Deviations} side @param {number} bin */
function binShare(side, bin) {
  return (side.bins[bin] || 0) / side.weight || 0;
}

/** @param {Deviations} side @param {number} bin */
function smoothShare(side, bin) {
  return d3.sum(SMOOTHING.map((part, i) =>
    (bin + i - 2 > 0 ? part * binShare(side, bin + i - 2) : 0)));
}

/** @param {Tallies['bins']} bins @param {Score} score @param {number} which side */
function violinTip(bins, score, which) {
  const side = score.sides[which];
  const used = Object.keys(side.bins).map(Number);
  const [low, high] = [used[0] > 1 ? binPercent(bins, used[0]) : 0,
    binPercent(bins, used[used.length - 1] + 1)].map(d3.format(',.2~r'));
  const still = binShare(side, 0);
  return `${score.counter}, ${NOISE_SIDES[which]} runs\nmean deviation ` +
    `${score.source === 'measured' ? '' : '~'}${norcText('deviation', side.sum / side.weight)}` +
    (side.sum > 0 ? `\nall between ${low}% and ${high}%` : '') +
    (still > 0 ? `\n${quantity('_share', still)} do not deviate at all` : '');
}

/**
 * Around y = 0. Both halves are scaled by their common peak.
 * @param {Element} row @param {Tallies['bins']} bins @param {Score} score @param {any} x
 * @param {number} zero where no deviation is drawn @param {number} reach of a half
 */
function drawViolin(row, bins, score, x, zero, reach) {
  /** @type {number[]} */
  const places = d3.range(-2, bins.count + 3);
  const curves = score.sides.map(side => places.map(bin => smoothShare(side, bin)));
  const stills = score.sides.map(side => SMOOTHING[2] * binShare(side, 0));
  const peak = Math.max(...curves.flat(), ...stills);
  score.sides.forEach((side, which) => {
    if (!side.weight) return;
    const [curve, sign] = [curves[which], which ? 1 : -1];
    const look = paint(colour(which), score.source);
    const d = d3.area().curve(d3.curveMonotoneX).y0(0)
      .defined((/** @type {number} */ _, /** @type {number} */ i) =>
        curve[i - 1] > 0 || curve[i] > 0 || curve[i + 1] > 0)
      .x((/** @type {number} */ _, /** @type {number} */ i) => x(binPercent(bins, places[i] + 0.5)))
      .y1((/** @type {number} */ share) => sign * reach * share / peak)(curve);
    if (d) shape(row, 'path', {d, ...look});
    const height = Math.max(1.5, reach * stills[which] / peak);
    if (stills[which]) {
      shape(row, 'rect', {x: zero - 7, y: which ? 0 : -height, width: 14, height, ...look});
    }
    const mean = side.sum > 0 ? x(side.sum / side.weight) : zero;
    shape(row, 'line', {'x1': mean, 'x2': mean, 'y2': sign * (reach + 1), 'stroke': 'var(--ink)',
      'stroke-width': 1.5});
    shape(row, 'rect', {'x': zero - 10, 'y': which ? 0 : -reach - 2, 'height': reach + 2,
      'width': x.range()[1] - zero + 10, 'fill': 'transparent',
      'data-tip': violinTip(bins, score, which)});
  });
}

/** @param {string} title @param {Tallies['bins']} bins @param {Score[]} all @param {string} note */
function violinChart(title, bins, all, note) {
  const scores = all.slice(0, MOST_VIOLINS);
  const used = scores.flatMap(score => score.sides.flatMap(side => Object.keys(side.bins)))
    .map(Number).filter(bin => bin > 0);
  const [low, high] = used.length ?
    [binPercent(bins, d3.min(used) - 6), binPercent(bins, d3.max(used) + 7)] : [0.1, 10];
  const [first, last] = [Math.ceil(Math.log10(low)), Math.floor(Math.log10(high))];
  const header = pageWidth() < 600 ? 16 : 0; // for a name above its violin
  const pitch = header + (scores.length > 1 ? 54 : 130);
  const bottom = scores.length * pitch;
  const csv = [['counter', 'runs', 'from_percent', 'to_percent', 'share', 'source'],
    ...all.flatMap(score => score.sides.flatMap((side, which) => side.bins.flatMap((_, bin) =>
      [[score.counter, NOISE_SIDES[which], bin > 1 ? binPercent(bins, bin) : 0,
        bin && binPercent(bins, bin + 1), binShare(side, bin), score.source]])))];
  const notes = sourceNote(scores.map(({source}) => ({source, value: 0}))) + note +
    (scores.length < all.length ? ` The first ${scores.length} of ${all.length}.` : '');
  /** @type {[string, string][]} */
  const legend = [['quiet, above', colour(0)], ['noisy, below', colour(1)]];
  return figure({title, csv, legend, note: notes, height: bottom + 2 * AXIS_HEIGHT - 6},
    (plot, width) => {
      const left = header ? 0 : labelWidth(scores.map(score => score.counter), 0.8 * width);
      const zero = left + 12;
      const x = d3.scaleLog([low, high], [zero + 40, width - 28]);
      const every = Math.ceil(62 / (x(10 ** (first + 1)) - x(10 ** first)));
      drawXAxis(plot, x, '', bottom, d3.axisBottom(x)
        .tickValues(d3.range(first, last + 1).map((/** @type {number} */ power) => 10 ** power))
        .tickFormat((/** @type {number} */ tick, /** @type {number} */ i) =>
          ((first + i) % every ? '' :
            tick < 9e-4 ? `1e${first + i}%` : quantity('_percent', tick))));
      const faint = {'text-anchor': 'middle', 'style': 'fill: var(--faint)'};
      shape(plot, 'text', {x: zero, y: bottom + 14.5, ...faint}, '0');
      shape(plot, 'text', {x: (left + width) / 2, y: bottom + 36, ...faint},
        'deviation from the mean of the runs');
      scores.forEach((score, i) => {
        const row = shape(plot, 'g', {transform: `translate(0,${(i + 0.5) * pitch + header / 2})`});
        if (header) shape(row, 'text', {y: 6 - pitch / 2}, shortened(score.counter, width));
        else rowLabel(row, score.counter, left, 0);
        if (score.sides.some(side => side.weight)) {
          shape(row, 'line', {x1: zero - 10, x2: x.range()[1], stroke: 'var(--rule)'});
          drawViolin(row, bins, score, x, zero, (pitch - header) / 2 - 4);
        } else {
          shape(row, 'text', {x: zero - 7, dy: '0.35em', style: faint.style},
            'always 0, or below the thresholds');
        }
      });
    });
}
