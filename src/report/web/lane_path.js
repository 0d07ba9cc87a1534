// SPDX-License-Identifier: BSD-3-Clause
// The critical path: as a line over the lanes, and as a chart of its parts over time.

const STEP_PARTS = ['computation', 'latency', 'bandwidth', 'contention', 'overhead', 'noise',
  'unmodelled'];
const STEP_TITLES = [...STEP_PARTS.slice(0, 4), 'software overhead', 'noise', 'fixed delays'];

/** @param {number} part */
function stepColour(part) {
  return part ? colour(PATH_COLOURS[part]) : stateColour(0);
}

/** @param {number} state */
function stateColour(state) {
  return `rgba(${LANE_STATES[state].rgba})`;
}

/**
 * Thick while it stays on a rank, and thin where it goes to another.
 * @param {Element} plot @param {PathStep[]} steps @param {LaneWindow} shown @param {any} x
 * @param {any} y
 */
function drawPathOver(plot, steps, {lanes, range}, x, y) {
  const [[left, right], [, height]] = [x.range(), y.range()];
  const lines = ['', ''];
  let crossings = 0;
  for (const {from, rank, start, end} of steps) {
    if (end < range[0] || start > range[1]) continue;
    const ends = [Math.max(start, range[0]), Math.min(end, range[1])].map((seconds, i) => {
      const share = end > start ? (seconds - start) / (end - start) : i;
      const row = (from + share * (rank - from) + 0.5) / lanes.ranksPerRow;
      return `${(x(seconds) - left).toFixed(1)},${y(row).toFixed(1)}`;
    });
    lines[from === rank ? 1 : 0] += `M${ends.join('L')}`;
    crossings += Number(from !== rank);
  }
  const clipped = shape(plot, 'svg', {'x': left, 'width': right - left, height, 'class': 'path',
    'pointer-events': 'none', 'fill': 'none', 'stroke-linecap': 'round'});
  // Crowded crossings would hide the lanes.
  const opacities = [crossings > (right - left) / 4 ? 0.2 : 1, 1];
  lines.forEach((d, i) => shape(clipped, 'path', {d, 'stroke': 'var(--paper)',
    'stroke-width': i ? 5.5 : 3, 'stroke-opacity': 0.75 * opacities[i]}));
  lines.forEach((d, i) => shape(clipped, 'path',
    {d, 'stroke': 'var(--ink)', 'stroke-width': i ? 3 : 1.25, 'stroke-opacity': opacities[i]}));
}

/** @param {PathStep} step */
function stepTip(step) {
  const {from, rank, messages, isMerged, parts} = step;
  const way = from === rank ? `on rank ${rank}` : `from rank ${from} to rank ${rank}`;
  const what = messages === 1 && !isMerged ? 'A message' : counted(messages, 'message');
  return [messages ? `${what} ${way}` : way.charAt(0).toUpperCase() + way.slice(1), timesOf(step),
    ...parts.flatMap((seconds, part) =>
      seconds ? [`${STEP_TITLES[part]}: ${exactTime(seconds, 4)}`] : [])].join('\n');
}

/**
 * Each step is as wide as its time, and split from the bottom up.
 * @param {PathStep[]} all @param {number[]} range
 */
function pathChart(all, range) {
  const bottom = 44;
  const steps = all.slice(...within(all, range));
  /** @type {[string, string][]} */
  const legend = STEP_TITLES.map((title, part) => [title, stepColour(part)]);
  const csv = [['from_rank', 'rank', 'start_seconds', 'end_seconds', 'messages',
    ...STEP_PARTS.map(part => `${part}_seconds`)],
  ...steps.map(step => [step.from, step.rank, step.start, step.end, step.messages, ...step.parts])];
  return figure({title: 'Steps of the critical path', height: bottom + AXIS_HEIGHT, csv,
    legend: legend.filter((_, part) => all.some(step => step.parts[part])),
    note: all.some(step => step.isMerged) ?
      'The path is long, so runs of short steps are merged.' : ''}, plot => {
    const x = timeScale(range);
    drawTimeAxis(plot, x, bottom);
    rowLabel(plot, 'path', x.range()[0], bottom / 2);
    const areas = STEP_PARTS.map(() => '');
    for (const {start, end, parts} of steps) {
      let top = bottom;
      parts.forEach((seconds, part) => {
        const height = seconds && bottom * seconds / (end - start);
        if (height) areas[part] += `M${x(start)},${top}v${-height}H${x(end)}v${height}z`;
        top -= height;
      });
    }
    areas.forEach((d, part) => shape(plot, 'path', {d, fill: stepColour(part)}));
    for (const step of steps.filter(each => each.end > each.start)) {
      shape(plot, 'rect', {'x': x(step.start), 'width': x(step.end) - x(step.start),
        'height': bottom, 'fill': 'transparent', 'data-tip': stepTip(step)});
    }
  });
}
