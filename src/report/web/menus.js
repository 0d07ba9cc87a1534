// SPDX-License-Identifier: BSD-3-Clause
// A topic's menus, whose choices are kept in the address.

/**
 * Gives the chosen one of the options, each a value and its text. Several get a menu.
 * @typedef {(label: string, options: string[][], usual?: string) => string} Ask
 */

/**
 * `draw` asks for what it needs, and is called again after each choice. An answer that is not among
 * the options counts as the usual one, or else the first.
 * @param {string} address of the topic @param {string[]} choices
 * @param {(ask: Ask) => Child[]} draw
 */
function withMenus(address, choices, draw) {
  const node = html('div');
  /** @param {string[]} answers */
  const show = answers => {
    const controls = html('div', {class: 'controls'});
    let asked = 0;
    /** @type {Ask} */
    const ask = (label, options, usual) => {
      const place = asked++;
      const values = options.map(([value]) => value);
      const menu = document.createElement('select');
      const change = () => {
        const next = Array.from({length: asked}, (_, i) => answers[i] || '');
        next[place] = values[menu.selectedIndex];
        history.replaceState(null, '', [address, ...next.map(encodeURIComponent)].join('/'));
        show(next);
        /** @type {HTMLElement} */ (node.querySelector(`[name="${label}"]`)).focus();
      };
      filled(menu, {name: label, change}, options.map(([, text]) => html('option', {}, text)));
      menu.selectedIndex = Math.max(0,
        values.indexOf(values.includes(answers[place]) ? answers[place] : String(usual)));
      if (options.length > 1) controls.append(html('label', {}, `${label} `, menu));
      return values[menu.selectedIndex];
    };
    refill(node, [controls, ...draw(ask)]);
  };
  show(choices);
  return node;
}

/** @param {string[]} names of metrics */
function metricOptions(names) {
  return [...new Set(names)].map(name => [name, titleOf(name)]);
}
