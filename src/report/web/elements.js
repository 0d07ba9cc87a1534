// SPDX-License-Identifier: BSD-3-Clause
// The page's building blocks. Text only ever becomes text nodes, never markup.

/**
 * Each view of a run adds itself.
 * @type {View[]}
 */
const views = [];

/**
 * @template {Element} T
 * @param {T} node @param {Record<string, any>} attributes @param {Child[]} children
 */
function filled(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(key, value);
    else if (value !== null) node.setAttribute(key, value);
  }
  for (const child of children) {
    if (child !== null) node.append(child);
  }
  return node;
}

/**
 * An attribute that is a function listens to the event of its name.
 * @param {string} tag @param {Record<string, any>} attributes @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {Element} node @param {Child[]} children */
function refill(node, children) {
  node.textContent = '';
  filled(node, {}, children);
}

/**
 * What to run, in place of an empty chart.
 * @param {string} lack @param {string} command
 */
function advice(lack, command) {
  return html('p', {class: 'advice'}, `${lack} `, html('code', {}, command));
}

/**
 * @param {Child[]} headings @param {Child[][]} rows
 * @param {string} styles a letter for each column: l for left, n for a number, p for prose
 */
function table(headings, rows, styles) {
  /** @param {string} tag @param {Child[]} cells */
  const row = (tag, cells) => html('tr', {}, ...cells.map((cell, i) =>
    html(tag, {class: {n: 'number', p: 'prose'}[styles[i]] || null}, cell)));
  return html('div', {class: 'scroll', tabindex: 0}, html('table', {},
    html('thead', {}, row('th', headings)), html('tbody', {}, ...rows.map(r => row('td', r)))));
}

/** @param {string} name @param {Metric | undefined} metric */
function metricCell(name, metric) {
  return html('span', {class: metric ? metric.source : null}, marked(name, metric));
}

/**
 * A menu, and below it what `draw` makes of the choice.
 * @param {string} label @param {string[]} choices @param {(choice: string) => Child[]} draw
 */
function chooser(label, choices, draw) {
  const body = html('div', {}, ...draw(choices[0]));
  const menu = document.createElement('select');
  filled(menu, {name: label, change: () => refill(body, draw(choices[menu.selectedIndex]))},
    choices.map(choice => html('option', {}, choice)));
  return html('div', {}, html('div', {class: 'controls'}, html('label', {}, `${label} `, menu)),
    body);
}
