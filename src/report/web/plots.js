// SPDX-License-Identifier: BSD-3-Clause
// The kinds of chart that several views use: bars, lanes of spans, and grids.

const ROW_HEIGHT = 22;
const AXIS_HEIGHT = 24;
const MOST_ROWS = 32;

/** @param {Element} plot @param {string} text @param {number} left @param {number} y */
function rowLabel(plot, text, left, y) {
  shape(plot, 'text', {'x': left - 6, y, 'dy': '0.35em', 'text-anchor': 'end'},
    shortened(text, left - 6));
}

/** @param {string[]} labels @param {number} width */
function labelWidth(labels, width) {
  return Math.min(0.4 * width, 20 + 7 * d3.max(labels.map(label => label.length)));
}

/**
 * Of too many bars it shows the largest; the CSV has them all.
 * @param {string} title @param {string} name of the metric @param {[string, Metric][]} bars
 */
function barChart(title, name, bars) {
  const largest = new Set([...bars].sort((a, b) => Number(b[1].value) - Number(a[1].value))
    .slice(0, MOST_ROWS));
  const shown = bars.filter(bar => largest.has(bar));
  const bottom = shown.length * ROW_HEIGHT;
  const csv = [['name', name, 'source'], ...bars.map(([label, m]) => [label, m.value, m.source])];
  const note = sourceNote(shown.map(bar => bar[1])) +
    (shown.length < bars.length ? `The largest ${shown.length} of ${bars.length}.` : '');
  return figure({title, height: bottom + AXIS_HEIGHT, csv, note}, (plot, width) => {
    const left = labelWidth(shown.map(bar => bar[0]), width);
    const [low, high] = d3.extent([0, ...shown.map(bar => bar[1].value)]);
    const x = d3.scaleLinear([low, high > low ? high : 1], [left, width - 76]);
    drawXAxis(plot, x, name, bottom);
    shown.forEach(([label, metric], i) => {
      const y = (i + 0.5) * ROW_HEIGHT;
      const [from, to] = d3.extent([x(0), x(metric.value || 0)]);
      rowLabel(plot, label, left, y);
      shape(plot, 'rect', {'x': from, 'y': y - 8, 'width': to - from, 'height': 16,
        'data-tip': `${label}\n${marked(name, metric)}`, ...paint(colour(0), metric.source)});
      shape(plot, 'text', {x: to + 5, y, dy: '0.35em'},
        (/estimated|predicted/.test(metric.source) ? '~' : '') + quantity(name, metric.value));
    });
  });
}

/** @param {number[]} range in seconds */
function timeScale(range) {
  const width = pageWidth();
  return d3.scaleLinear(range, [width < 600 ? 76 : 150, width - 24]).clamp(true);
}

/**
 * Charts on one axis of time, with the means to zoom them together.
 * @param {number[]} times all that the axis must hold
 * @param {(range: number[], show: (range: number[]) => void) => Child[]} draw
 */
function zoomable(times, draw) {
  const whole = [0, Math.max(0, d3.max(times)) || 1];
  const body = html('div');
  const fields = whole.map(() => document.createElement('input'));
  let range = whole;
  let dragStart = NaN;
  /** @param {number[]} wanted */
  const show = wanted => {
    range = wanted[0] < wanted[1] ? wanted : range;
    fields.forEach((field, i) => { field.value = String(Number(range[i].toPrecision(6))); });
    refill(body, draw(range, show));
  };
  /** @param {MouseEvent} event */
  const offset = event => event.target instanceof SVGElement ?
    event.x - body.getBoundingClientRect().x : NaN;
  body.addEventListener('mousedown', event => { dragStart = offset(event); });
  body.addEventListener('mouseup', event => {
    const ends = [dragStart, offset(event)];
    if (Math.abs(ends[1] - ends[0]) > 8) show(d3.extent(ends.map(timeScale(range).invert)));
  });
  const change = () => show(fields.map(field => field.valueAsNumber));
  show(whole);
  return html('div', {}, html('div', {class: 'controls'},
    ...fields.map((field, i) => html('label', {}, i ? 'to ' : 'From ',
      filled(field, {type: 'number', step: 'any', change}, []), ' s')),
    html('button', {click: () => show(whole)}, 'Whole run'),
    html('span', {class: 'faint'}, 'Drag across a chart to zoom.')), body);
}

/** @param {Span} span */
function secondsOf(span) {
  return span.end_seconds - span.start_seconds;
}

/** @param {Span[]} spans @param {(span: Span) => string} keyOf @returns {[string, number][]} */
function longestTotals(spans, keyOf) {
  return [...grouped(spans, keyOf)]
    .map(([key, group]) => /** @type {[string, number]} */ ([key, d3.sum(group, secondsOf)]))
    .sort((a, b) => b[1] - a[1]);
}

/**
 * @param {string} title @param {Span[]} spans @param {number[]} range
 * @param {(span: Span) => string} laneOf @param {(span: Span) => string} keyOf for the colour
 */
function laneChart(title, spans, range, laneOf, keyOf) {
  const all = [...grouped(spans, laneOf)].sort((a, b) => naturally(a[0], b[0]));
  const lanes = all.slice(0, 8 * MOST_ROWS);
  const pitch = lanes.length > MOST_ROWS ? 14 : ROW_HEIGHT;
  const keys = longestTotals(spans, keyOf).map(([key]) => key);
  /** @type {[string, string][]} */
  const legend = keys.slice(0, COLOURS + 1)
    .map((key, i) => [i < COLOURS ? key : 'others', colour(i)]);
  const csv = [['lane', 'name', 'start_seconds', 'end_seconds'],
    ...spans.map(span => [laneOf(span), span.part, span.start_seconds, span.end_seconds])];
  const note = lanes.length < all.length ? `The first ${lanes.length} of ${all.length} lanes.` : '';
  const bottom = lanes.length * pitch;
  return figure({title, height: bottom + AXIS_HEIGHT, csv, legend, note}, plot => {
    const x = timeScale(range);
    drawXAxis(plot, x, 'seconds', bottom);
    lanes.forEach(([lane, members], i) => {
      rowLabel(plot, lane, x.range()[0], (i + 0.5) * pitch);
      // What lies within another is drawn after it, and lower.
      members.sort((a, b) => a.start_seconds - b.start_seconds || b.end_seconds - a.end_seconds);
      for (const span of members) {
        if (span.end_seconds < range[0] || span.start_seconds > range[1]) continue;
        const inset = span.kind === 'region' ? Math.min(span.part.split('/').length - 1, 2) / 3 : 0;
        const width = x(span.end_seconds) - x(span.start_seconds);
        shape(plot, 'rect', {'x': x(span.start_seconds), 'y': i * pitch + 2 + inset * (pitch - 4),
          'width': Math.max(1, width - 0.5), 'height': (1 - inset) * (pitch - 4),
          'fill': colour(keys.indexOf(keyOf(span))),
          'data-tip': `${span.part}\n${lane}\n${quantity('seconds', secondsOf(span))}, ` +
            `from ${quantity('seconds', span.start_seconds)}`});
      }
    });
  });
}

/**
 * A cell's `shade` is a colour of any lightness; its text is set to contrast.
 * @param {Omit<Chart, 'height'>} chart @param {string[]} rows @param {string[]} columns
 * @param {{row: number, column: number, shade: string, text: string, tip: string,
 *   source: Source}[]} cells
 */
function gridChart(chart, rows, columns, cells) {
  const pitch = 32;
  return figure({...chart, height: rows.length * pitch + AXIS_HEIGHT}, (plot, width) => {
    const left = labelWidth(rows, width);
    const step = Math.min(120, (width - left) / columns.length);
    const centre = {'text-anchor': 'middle', 'dy': '0.35em'};
    rows.forEach((row, i) => rowLabel(plot, row, left, (i + 0.5) * pitch));
    columns.forEach((column, i) => (step >= 18 || i % 2 === 0) && shape(plot, 'text',
      {x: left + (i + 0.5) * step, y: rows.length * pitch + 12, ...centre},
      shortened(column, Math.max(step, 21))));
    for (const {row, column, shade, text, tip, source} of cells) {
      const [x, y] = [left + column * step, row * pitch];
      shape(plot, 'rect', {x, y, 'width': step - 3, 'height': pitch - 3, 'data-tip': tip,
        ...paint(shade, source), 'fill-opacity': 1,
        'stroke': source === 'measured' ? null : 'var(--ink)'});
      if (7 * text.length > step) continue;
      shape(plot, 'text', {x: x + step / 2 - 1, y: y + pitch / 2 - 1, ...centre,
        style: `fill: ${d3.lab(shade).l > 55 ? '#000' : '#fff'}`}, text);
    }
  });
}
