// SPDX-License-Identifier: BSD-3-Clause
// Bars of time that are split into parts.

/**
 * A row with `startsGroup` is set a little apart from the one above.
 * @param {string} title @param {[string, string][]} parts each one's name and colour
 * @param {{label: string, parts: Metric[], startsGroup?: boolean}[]} rows @param {string} remark
 */
function splitBars(title, parts, rows, remark = '') {
  let bottom = 0;
  const middles = rows.map((row, i) => {
    bottom += ROW_HEIGHT + 4 + (i && row.startsGroup ? 10 : 0);
    return bottom - ROW_HEIGHT / 2 - 2;
  });
  const totals = rows.map(row => d3.sum(row.parts.map(part => part.value)));
  const csv = [['name', 'part', 'seconds', 'source'], ...rows.flatMap(row =>
    row.parts.map(({value, source}, i) => [row.label, parts[i][0], value, source]))];
  const note = sourceNote(rows.flatMap(row => row.parts)) + remark;
  return figure({title, height: bottom + AXIS_HEIGHT, csv, legend: parts, note}, (plot, width) => {
    const left = labelWidth(rows.map(row => row.label), width);
    const x = d3.scaleLinear([0, d3.max(totals) || 1], [left, width - 76]);
    drawXAxis(plot, x, 'seconds', bottom);
    rows.forEach((row, i) => {
      let from = 0;
      rowLabel(plot, row.label, left, middles[i]);
      row.parts.forEach((part, at) => {
        if (!part.value) return;
        const [name, fill] = parts[at];
        shape(plot, 'rect', {'x': x(from), 'y': middles[i] - 9, 'height': 18,
          'width': Math.max(0.5, x(from + part.value) - x(from) - 2),
          ...paint(fill, part.source), 'fill-opacity': part.source === 'measured' ? 1 : 0.35,
          'data-tip': `${row.label}: ${name}\n${marked('seconds', part)}, ` +
            quantity('part_share', part.value / totals[i])});
        from += part.value;
      });
      shape(plot, 'text', {x: x(from) + 5, y: middles[i], dy: '0.35em'},
        (row.parts.every(part => part.source === 'measured') ? '' : '~') +
        quantity('seconds', from));
    });
  });
}

/** @param {number | null} value @returns {Metric} */
function foreseen(value) {
  return {value, source: 'predicted'};
}

/**
 * As "12% less than" or "3.1 times".
 * @param {number} value @param {number} base
 */
function relativeWords(value, base) {
  const ratio = value / base;
  if (value === base || Math.abs(ratio - 1) < 0.0005) return 'the same as';
  if (!Number.isFinite(ratio)) return 'more than';
  if (ratio >= 2) return `${d3.format(',.3~r')(ratio)} times`;
  return `${d3.format('.1~f')(100 * Math.abs(ratio - 1))}% ${ratio < 1 ? 'less' : 'more'} than`;
}

/**
 * As "+3.5%".
 * @param {number} value @param {number} base
 */
function percentFrom(value, base) {
  if (!(base > 0)) return '–';
  return Math.abs(value / base - 1) < 0.0005 ? '0%' : d3.format('+,.1~%')(value / base - 1);
}
