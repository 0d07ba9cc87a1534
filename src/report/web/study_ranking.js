// SPDX-License-Identifier: BSD-3-Clause
// A noise study's ranking as a chart of shifts, and as a table.

const VERDICT_COLOURS = new Map([['resilient', colour(2)], ['undecided', colour(-1)],
  ['sensitive', colour(5)]]);

/** @param {number | null} ratio */
function shiftText(ratio) {
  if (ratio === null) return '–';
  return `${d3.format(Math.abs(ratio - 1) < 1 ? '+.2f' : '+,.0f')(100 * (ratio - 1))}%`;
}

/** @param {Ranked} entry */
function shiftInterval({shift: {low, high}}) {
  return low === null ? '–' : `${shiftText(low)} to ${shiftText(high)}`;
}

/**
 * The axis is linear within the tolerance, and logarithmic beyond.
 * @param {Study} study
 */
function shiftChart(study) {
  const entries = study.ranking.slice(0, 2 * MOST_ROWS);
  const tolerance = 100 * study.tolerance;
  /** @param {Ranked} entry */
  const percents = ({shift}) => [shift.low, shift.ratio, shift.high]
    .flatMap(ratio => (ratio === null ? [] : [100 * (ratio - 1)]));
  const [low, high] = d3.extent([-3 * tolerance, 3 * tolerance, ...entries.flatMap(percents)]);
  const bottom = entries.length * ROW_HEIGHT;
  const csv = [['counter', 'verdict', 'ratio', 'low', 'high', ...NORC_FIGURES, 'source'],
    ...study.ranking.map(entry => [entry.counter, entry.verdict, entry.shift.ratio, entry.shift.low,
      entry.shift.high, ...NORC_FIGURES.map(name => entry[name]),
      counterSource(study, entry.counter)])];
  const note = `${study.estimated.length ? 'Dashed marks are estimates. ' : ''}Noisy over quiet ` +
    `runs with the 95% interval${study.cell_count > 1 ? ', in each counter’s worst cell' : ''}. ` +
    'The band is the tolerance; beyond it the axis is logarithmic.' +
    (entries.length < study.ranking.length ? ` The first ${entries.length} counters.` : '');
  return figure({title: 'Shift under noise', height: bottom + AXIS_HEIGHT, csv, note,
    legend: [...VERDICT_COLOURS]}, (plot, width) => {
    const left = labelWidth(entries.map(entry => entry.counter), width);
    const x = d3.scaleSymlog([Math.max(low, -1e3), Math.min(high, 1e6)], [left + 14, width - 30])
      .constant(tolerance).clamp(true);
    const ticks = [0];
    for (const tick of [100, 10, 1, 1e3, 1e4, 1e5].flatMap(size => [size, -size])) {
      if (tick >= low && tick <= high && ticks.every(other => Math.abs(x(other) - x(tick)) > 48)) {
        ticks.push(tick);
      }
    }
    shape(plot, 'rect', {'x': x(-tolerance), 'width': x(tolerance) - x(-tolerance),
      'height': bottom, 'fill': colour(2), 'fill-opacity': 0.13});
    drawXAxis(plot, x, '', bottom, d3.axisBottom(x).tickValues(ticks)
      .tickFormat((/** @type {number} */ tick) => (tick ? `${d3.format('+,')(tick)}%` : '0')));
    entries.forEach((entry, i) => {
      const y = (i + 0.5) * ROW_HEIGHT;
      const fill = VERDICT_COLOURS.get(entry.verdict) || colour(3);
      const [from, to] = d3.extent(percents(entry).map(x));
      rowLabel(plot, entry.counter, left, y);
      if (entry.shift.ratio !== null) {
        shape(plot, 'line', {'x1': from, 'x2': to, 'y1': y, 'y2': y, 'stroke': fill,
          'stroke-width': 2.5});
        shape(plot, 'circle', {cx: x(100 * (entry.shift.ratio - 1)), cy: y, r: 5,
          ...paint(fill, counterSource(study, entry.counter))});
      }
      if (entry.shift.ratio === null || !VERDICT_COLOURS.has(entry.verdict)) {
        const isLeft = from > (left + width) / 2;
        shape(plot, 'text', {'x': isLeft ? from - 10 : (to || x(tolerance)) + 10, y, 'dy': '0.35em',
          'text-anchor': isLeft ? 'end' : null, 'style': 'fill: var(--faint)'}, entry.verdict);
      }
      shape(plot, 'rect', {'x': left, 'y': i * ROW_HEIGHT, 'width': width - left - 1,
        'height': ROW_HEIGHT, 'fill': 'transparent',
        'data-tip': `${entry.counter}: ${entry.verdict}\n${shiftText(entry.shift.ratio)} ` +
          `(${shiftInterval(entry)})${study.cell_count > 1 ? `\nin ${entry.cell}` : ''}`});
    });
  });
}

/** @param {Study} study */
function rankingTable(study) {
  /** @param {number | null} share */
  const scatter = share => (share === null ? '–' : `${(100 * share).toFixed(2)}%`);
  return table(['Counter', 'Verdict', 'Shift', '95% interval', 'Scatter', 'In noise',
    ...NORC_FIGURES.map(titleOf)], study.ranking.map(entry => [
    html(entry.recommended ? 'b' : 'span', {}, entry.counter), entry.verdict,
    (study.estimated.includes(entry.counter) ? '~' : '') + shiftText(entry.shift.ratio),
    shiftInterval(entry), scatter(entry.scatter.quiet), scatter(entry.scatter.noisy),
    ...NORC_FIGURES.map((name, i) =>
      (!i && entry.norc.makes_cutoff ? '*' : '') + norcText(name, entry[name])),
  ]), 'llnnnnnnn');
}
