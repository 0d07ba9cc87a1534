// SPDX-License-Identifier: BSD-3-Clause
// A forest plot: a row for each value, with its interval.

/**
 * @typedef {{label: string, value: number, low: number | null, high: number | null,
 *   samples?: number[], fill: string, source: Source, tip: string}} Tree
 */

/**
 * What lies beyond the scale becomes an arrowhead at its end.
 * @param {Element} plot @param {Tree} tree @param {any} x @param {number} y
 */
function drawTree(plot, {value, low, high, samples = [], fill, source, tip}, x, y) {
  const [least, most] = x.domain();
  for (const sample of samples) {
    shape(plot, 'circle', {cx: x(sample), cy: y, r: 2.5, fill, opacity: 0.35});
  }
  if (low !== null && high !== null) {
    /** @param {number} end */
    const cap = end => end < least || end > most ? '' : `M${x(end)},${y - 4}v8`;
    shape(plot, 'path', {'d': `M${x(low)},${y}H${x(high)}${cap(low)}${cap(high)}`, 'stroke': fill,
      'stroke-width': 2});
  }
  const look = {...paint(fill, source), 'data-tip': tip};
  if (value < least || value > most) {
    shape(plot, 'path', {d: `M${x(value)},${y}l${value < least ? 11 : -11},-6v12z`, ...look});
  } else {
    shape(plot, 'circle', {cx: x(value), cy: y, r: 5, ...look});
  }
}

/**
 * The scale has its domain. `mark` is a value to draw a rule at.
 * @param {Omit<Chart, 'height'> & {axis: Axis, scale: any, ticks?: number[], mark?: number}} chart
 * @param {Tree[]} trees
 */
function forestChart(chart, trees) {
  const bottom = trees.length * ROW_HEIGHT;
  const note = sourceNote(trees) + (chart.note || '');
  return figure({...chart, height: bottom + 46, note}, (plot, width) => {
    const left = labelWidth(trees.map(tree => tree.label), width);
    const x = chart.scale.range([left + 6, width - 24]).clamp(true);
    drawXAxis(plot, x, chart.axis.name, bottom, chart.ticks &&
      d3.axisBottom(x).tickValues(chart.ticks).tickFormat(d3.format('.4~r')));
    shape(plot, 'text', {'x': (left + width - 18) / 2, 'y': bottom + 38, 'text-anchor': 'middle'},
      chart.axis.title);
    if (chart.mark) shape(plot, 'path', {d: `M${x(chart.mark)},0V${bottom}`, stroke: 'var(--ink)'});
    trees.forEach((tree, i) => {
      rowLabel(plot, tree.label, left, (i + 0.5) * ROW_HEIGHT);
      drawTree(plot, tree, x, (i + 0.5) * ROW_HEIGHT);
    });
  });
}
