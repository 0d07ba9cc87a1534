// SPDX-License-Identifier: BSD-3-Clause
// What every chart has: a frame, a legend, axes, a tooltip by pointer or keys, and downloads.

const COLOURS = 7;

/** @param {number} index */
function colour(index) {
  return index >= 0 && index < COLOURS ? `var(--c${index})` : 'var(--other)';
}

/**
 * Measured is solid, estimated dashed, predicted dotted.
 * @param {string} fill @param {Source} source
 */
function paint(fill, source) {
  if (source === 'measured') return {fill};
  return {fill, 'stroke': fill, 'stroke-width': 2,
    'fill-opacity': source === 'estimated' ? 0.4 : 0.1,
    'stroke-dasharray': source === 'estimated' ? '5 2' : '2 2'};
}

/** @param {Metric[]} metrics */
function sourceNote(metrics) {
  return (metrics.some(m => m.source === 'estimated') ? 'Dashed marks are estimates. ' : '') +
    (metrics.some(m => m.source === 'predicted') ? 'Dotted marks are predictions. ' : '');
}

/**
 * Adds a shape. One with `data-tip` has a tooltip, and the keys reach those by `data-order`.
 * @param {Element} parent @param {string} tag @param {Record<string, any>} attributes
 * @param {string | null} text
 */
function shape(parent, tag, attributes, text = null) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return parent.appendChild(filled(node, attributes, [text]));
}

function pageWidth() {
  return Math.max(280, document.getElementsByTagName('main')[0].clientWidth);
}

/** @param {Element | null} mark @param {{x: number, y: number}} [at] */
function showTip(mark, at) {
  const tip = /** @type {HTMLElement} */ (document.getElementById('tip'));
  document.querySelectorAll('.current').forEach(node => node.classList.remove('current'));
  tip.hidden = !mark;
  if (!mark) return;
  mark.classList.add('current');
  tip.textContent = mark.getAttribute('data-tip');
  const {x, y} = at || mark.getBoundingClientRect();
  tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${y > tip.offsetHeight + 12 ? y - tip.offsetHeight - 8 : y + 20}px`;
}

/** @param {Element} svg */
function listenForTips(svg) {
  let index = -1;
  /** @param {PointerEvent} event */
  const point = event =>
    showTip(/** @type {Element} */ (event.target).closest('[data-tip]'), event);
  /** @param {KeyboardEvent} event */
  const keydown = event => {
    const marks = Array.from(svg.querySelectorAll('[data-tip]')).sort((a, b) =>
      Number(a.getAttribute('data-order')) - Number(b.getAttribute('data-order')));
    const next = {ArrowRight: index + 1, ArrowDown: index + 1, ArrowLeft: index - 1,
      ArrowUp: index - 1, Home: 0, End: marks.length - 1}[event.key];
    if (event.key === 'Escape') showTip(null);
    if (event.key === 'Enter' && marks[index]) {
      marks[index].dispatchEvent(new MouseEvent('click'));
    }
    if (next === undefined) return;
    event.preventDefault();
    index = Math.max(0, Math.min(next, marks.length - 1));
    showTip(marks[index]);
  };
  filled(svg, {pointermove: point, click: point, keydown, mouseleave: () => showTip(null)}, []);
}

/**
 * A text that a spreadsheet would take for a formula gets a quote before it.
 * @param {Cell} cell
 */
function csvCell(cell) {
  if (typeof cell !== 'string') return cell === null ? '' : String(cell);
  return `"${cell.replace(/^(\s*[=+\-@]|[\t\r])/, '\'$&').replace(/"/g, '""')}"`;
}

/** @param {string} title @param {string} suffix @param {() => string} content */
function downloadButton(title, suffix, content) {
  const click = () => {
    const href = URL.createObjectURL(new Blob([content()]));
    const name = title.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');
    html('a', {href, download: `${name.slice(0, 80)}.${suffix}`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  const format = suffix.toUpperCase();
  return html('button', {click, 'aria-label': `${title} as ${format}`}, format);
}

/** @param {string} title @param {() => Cell[][]} rows */
function csvButton(title, rows) {
  return downloadButton(title, 'csv',
    () => rows().map(row => `${row.map(csvCell).join(',')}\r\n`).join(''));
}

/**
 * With its colours written out, since it leaves the style sheet behind.
 * @param {Element} svg
 */
function standaloneSvg(svg) {
  const copy = /** @type {SVGElement} */ (svg.cloneNode(true));
  const copies = copy.querySelectorAll('*');
  svg.querySelectorAll('*').forEach((node, i) => {
    const style = getComputedStyle(node);
    filled(copies[i], {'fill': style.fill, 'stroke': style.stroke, 'font-size': style.fontSize,
      'font-family': 'sans-serif'}, []);
  });
  copy.style.background = getComputedStyle(document.body).backgroundColor;
  // XML cannot hold most control characters.
  return new XMLSerializer().serializeToString(copy).replace(/[^\t\n\r -\uFFFD]/g, '?');
}

/**
 * Gives its height.
 * @param {Element} svg @param {[string, string][]} entries @param {number} width
 */
function drawLegend(svg, entries, width) {
  let [x, y] = [0, 0];
  for (const [name, fill] of entries) {
    const text = shortened(name, Math.min(width - 30, 350));
    const length = 28 + 7 * text.length;
    if (x > 0 && x + length > width) [x, y] = [0, y + 18];
    shape(svg, 'rect', {x, y: y + 4, width: 10, height: 10, fill});
    shape(svg, 'text', {x: x + 14, y: y + 13}, text);
    x += length;
  }
  return entries.length ? y + 22 : 0;
}

/** @param {Chart} chart @param {(plot: Element, width: number) => void} draw */
function figure(chart, draw) {
  const width = pageWidth();
  const node = html('figure');
  const svg = shape(node, 'svg', {width, 'tabindex': 0, 'role': 'img',
    'aria-label': `${chart.title}. The arrow keys go through its values.`});
  const top = drawLegend(svg, chart.legend || [], width);
  svg.setAttribute('height', String(top + chart.height));
  draw(shape(svg, 'g', {transform: `translate(0,${top})`}), width);
  listenForTips(svg);
  node.prepend(html('figcaption', {}, html('b', {}, chart.title),
    downloadButton(chart.title, 'svg', () => standaloneSvg(svg)),
    csvButton(chart.title, () => chart.csv)));
  return filled(node, {}, [chart.note ? html('p', {class: 'faint'}, chart.note) : null]);
}

/**
 * Round values: for sizes in bytes, round in their binary unit.
 * @param {any} scale @param {string} name @param {number} count @returns {number[]}
 */
function ticksOf(scale, name, count) {
  const [low, high] = d3.extent(scale.domain());
  const isBinary = unitOf(name) === 'B' && high >= 1024;
  if (scale.base) {
    const base = isBinary || high / low < 100 ? 2 : 10;
    const [from, to] = [low, high].map(end => Math.log(end) / Math.log(base));
    const powers = d3.range(Math.ceil(from - 1e-9), to + 1e-9, Math.ceil((to - from) / count))
      .map((/** @type {number} */ power) => base ** power);
    if (base === 10 || isBinary) return powers.length > 1 ? powers : d3.ticks(low, high, count);
    if (high / low < 5) return d3.ticks(low, high, count);
    return scale.ticks(100).filter((/** @type {number} */ tick) =>
      (count < 4 ? /^[13]e/ : /^[125]e/).test(tick.toExponential(0)));
  }
  const unit = isBinary ? 1024 ** Math.floor(Math.log2(high / 3) / 10) : 1;
  return d3.ticks(low / unit, high / unit, count).map((/** @type {number} */ tick) => tick * unit);
}

/**
 * Axes with their grid, in the units of the metrics that they name.
 * @param {Element} plot @param {any} x @param {string} name @param {number} bottom
 * @param {any} [axis] if its ticks are set already
 */
function drawXAxis(plot, x, name, bottom, axis) {
  const [left, right] = x.range();
  d3.select(shape(plot, 'g', {transform: `translate(0,${bottom})`})).call(
    (axis || d3.axisBottom(x).tickValues(ticksOf(x, name, Math.max(2, (right - left) / 110)))
      .tickFormat((/** @type {number} */ tick) => quantity(name, tick)))
      .tickSize(-bottom).tickSizeOuter(0).tickPadding(6));
}

/** @param {Element} plot @param {any} y @param {string} name @param {number[]} across */
function drawYAxis(plot, y, name, [left, right]) {
  d3.select(shape(plot, 'g', {transform: `translate(${left},0)`})).call(
    d3.axisLeft(y).tickValues(ticksOf(y, name, 4)).tickSize(left - right).tickSizeOuter(0)
      .tickPadding(10).tickFormat((/** @type {number} */ tick) => quantity(name, tick)));
}
