// SPDX-License-Identifier: BSD-3-Clause
// Lines and points with their intervals, on linear or logarithmic axes.

/** @param {Axis} axis @param {(number | null | undefined)[]} numbers @param {number[]} range */
function axisScale(axis, numbers, range) {
  const known = numbers.concat(axis.holds || []).filter(number => Number.isFinite(number) &&
    (!axis.isLog || Number(number) > 0));
  const [low = 1, high = 1] = d3.extent(axis.zero && !axis.isLog ? [0, ...known] : known);
  if (axis.isLog) {
    const margin = high > low ? (high / low) ** 0.05 : 2;
    return d3.scaleLog([low / margin, high * margin], range).clamp(true);
  }
  const margin = 0.05 * (high - low || (axis.isDate ? 1000 : Math.abs(high)) || 1);
  return d3.scaleLinear([low < 0 || !axis.zero ? low - margin : 0, high + margin], range);
}

/** @param {Date} date */
function dateTick(date) {
  return d3.timeFormat(date.getSeconds() ? '%H:%M:%S' : d3.timeDay(date) < date ? '%H:%M' :
    d3.timeYear(date) < date ? '%b %-d' : '%Y')(date);
}

/**
 * With ticks at the points themselves, where they are few and far enough apart.
 * @param {Element} plot @param {any} x @param {Axis} axis @param {number[]} values
 * @param {number} bottom
 */
function drawLineAxis(plot, x, axis, values, bottom) {
  const [left, right] = x.range();
  const places = [...new Set(values)].sort((a, b) => a - b);
  const fits = places.every((value, i) => !i || x(value) - x(places[i - 1]) > 60);
  const dates = d3.scaleTime(x.domain().map((/** @type {number} */ s) => 1000 * s), x.range());
  const own = axis.isDate ? d3.axisBottom(dates).ticks(Math.max(3, (right - left) / 130))
    .tickFormat(dateTick) :
    fits && d3.axisBottom(x).tickValues(places)
      .tickFormat(axis.spell || ((/** @type {number} */ tick) => quantity(axis.name, tick)));
  drawXAxis(plot, x, axis.name, bottom, own);
  shape(plot, 'text', {'x': (left + right) / 2, 'y': bottom + 38, 'text-anchor': 'middle'},
    shortened(axis.title, right - left));
}

/**
 * A point that later lines would hide grows into a ring around theirs.
 * @param {Line[]} lines @param {any} y @returns {(point: Point) => number}
 */
function pointRadii(lines, y) {
  const radii = new Map();
  const marks = lines.filter(line => !line.only || line.only === 'points')
    .flatMap(line => line.points.map(point => ({point, line})));
  for (const column of grouped(marks, mark => String(mark.point.x)).values()) {
    column.forEach(({point, line}, i) => {
      const covers = column.slice(i + 1).filter(later => later.line !== line &&
        Math.abs(y(later.point.y) - y(point.y)) < 2);
      radii.set(point, line.points.length > 60 ? 2.5 : 4.5 + 3 * Math.min(covers.length, 4));
    });
  }
  return point => radii.get(point);
}

/**
 * @param {Element} plot @param {Line} line @param {string} fill @param {any} x @param {any} y
 * @param {(point: Point) => number} radiusOf @param {(point: Point) => string} tipOf
 */
function drawLine(plot, line, fill, x, y, radiusOf, tipOf) {
  if (line.only === 'dots') {
    line.points.forEach(point =>
      shape(plot, 'circle', {cx: x(point.x) + 9, cy: y(point.y), r: 2, fill, opacity: 0.45}));
    return;
  }
  if (line.only !== 'points') {
    shape(plot, 'path', {'d': d3.line()(line.points.map(point => [x(point.x), y(point.y)])),
      ...paint(fill, line.source), 'fill': 'none', 'stroke': fill, 'stroke-width': 2,
      'data-tip': line.only ? line.tip || line.name : null});
  }
  for (const point of line.only === 'line' ? [] : line.points) {
    const [cx, cy] = [x(point.x), y(point.y)];
    if (Number.isFinite(point.low) && Number.isFinite(point.high)) {
      shape(plot, 'path', {d: `M${cx - 4},${y(point.low)}h8h-4V${y(point.high)}h-4h8`,
        fill: 'none', stroke: fill});
    }
    const {href} = point;
    shape(plot, 'circle', {cx, cy, 'r': radiusOf(point),
      ...paint(fill, line.source), 'data-tip': point.tip || tipOf(point),
      'cursor': href ? 'pointer' : null, 'click': href ? () => location.assign(href) : null});
  }
}

/**
 * Lines without a name stay out of the legend. `under` may draw behind them.
 * @param {{title: string, note?: string, csv?: Cell[][], height?: number, x: Axis, y: Axis,
 *   under?: (plot: Element, x: any, y: any) => void}} chart
 * @param {Line[]} lines
 */
function lineChart(chart, lines) {
  const bottom = chart.height || (pageWidth() < 600 ? 240 : 320);
  const points = lines.flatMap(line => line.points);
  const fills = lines.map((line, i) => line.fill || colour(i));
  const legend = /** @type {[string, string][]} */ (lines.map((line, i) => [line.name, fills[i]]))
    .filter(([name]) => name && lines.length > 1);
  const csv = chart.csv || [['line', chart.x.name, chart.y.name, 'low', 'high', 'source'],
    ...lines.flatMap(line => line.points.map(({x, y, low = null, high = null}) =>
      [line.name, x, y, low, high, line.source]))];
  const note = sourceNote(lines.map(({source}) => ({source, value: 0}))) + (chart.note || '');
  return figure({title: chart.title, height: bottom + 46, csv, legend, note}, (plot, width) => {
    const x = axisScale(chart.x, points.map(point => point.x), [76, width - 24]);
    const y = axisScale(chart.y, points.flatMap(p => [p.y, p.low, p.high]), [bottom, 22]);
    drawLineAxis(plot, x, chart.x,
      lines.flatMap(line => line.only === 'line' ? [] : line.points.map(point => point.x)), bottom);
    drawYAxis(plot, y, chart.y.name, x.range());
    shape(plot, 'text', {x: 0, y: 12}, shortened(chart.y.title, width));
    if (chart.under) chart.under(plot, x, y);
    const radiusOf = pointRadii(lines, y);
    lines.forEach((line, i) => drawLine(plot, line, fills[i], x, y, radiusOf, point =>
      `${line.name && `${line.name}\n`}${chart.x.title}: ${quantity(chart.x.name, point.x)}\n` +
      marked(chart.y.name, {value: point.y, source: line.source})));
  });
}
