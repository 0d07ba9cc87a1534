// SPDX-License-Identifier: BSD-3-Clause
// The menus of a noise study's violins and heat table. The address keeps what they say.

/**
 * By their labels.
 * @param {Study} study @returns {Map<string, string[]>}
 */
function studyMenus(study) {
  const dimensions = studyDimensions(study);
  const [, ...labels] = dimensions.keys();
  /** @param {string} name */
  const valuesOf = name => (dimensions.get(name) || []).map(heatLabel);
  return new Map(/** @type {[string, string[]][]} */ ([
    ['Least contribution', study.tallies.contributions.map(percent => `${percent}%`)],
    ['Least visits', study.tallies.visits.map(d3.format(','))],
    ...labels.map(name => [titleOf(name), ['all', ...valuesOf(name)]]),
    ['Figure', NORC_FIGURES],
    ['Rows', ['counter', ...labels]],
    ['Columns', [...labels, 'nothing', 'counter']],
    ['Counter', valuesOf('counter')],
  ]));
}

/** @param {Study} study @param {(label: string) => number} chosen @returns {Pool} */
function chosenPool(study, chosen) {
  const only = Object.fromEntries([...studyDimensions(study)].map(([name, values]) =>
    [name, (name === 'counter' ? values : [null, ...values])[chosen(titleOf(name))]]));
  return {only, contribution: study.tallies.contributions[chosen('Least contribution')],
    visits: study.tallies.visits[chosen('Least visits')]};
}

/** @param {Study} study @param {Pool} pool @returns {Child[]} */
function pooledViolins(study, pool) {
  const scores = poolScores(study, pool);
  if (!scores.some(score => score.sides.some(side => side.weight))) {
    return [advice('No call path passes these thresholds. Lower them, or see each path with',
      studyCommand(study, ['noise', 'rank'], '--regions'))];
  }
  return [violinChart(['Deviations', ...poolWords(pool)].join(', '), study.tallies.bins, scores,
    'How far each run’s call paths lie from their mean, weighted by their contribution. A tick ' +
    'marks the mean deviation; further left is steadier. A steady shift does not show here.')];
}

/** @param {Study} study @param {string[]} choices from the address @returns {Child[]} */
function studyExplorer(study, choices) {
  const menus = new Map([...studyMenus(study)].map(([label, options], i) => {
    const menu = filled(document.createElement('select'), {name: label},
      options.map(option => html('option', {}, option)));
    menu.selectedIndex = Number(choices[i]) in options ? Number(choices[i]) : 0;
    return [label, menu];
  }));
  /** @param {string} label */
  const menuOf = label => /** @type {HTMLSelectElement} */ (menus.get(label));
  const labels = [...menus].map(([label, menu]) => html('label', {}, `${label} `, menu));
  for (const axis of ['Rows', 'Columns']) {
    labels[[...menus.keys()].indexOf(axis)].hidden = menuOf('Rows').length === 1;
  }
  const [violins, heat] = [html('div'), html('div')];
  const draw = () => {
    const [rows, columns] = [menuOf('Rows'), menuOf('Columns')];
    if (rows.value === columns.value) {
      columns.value = rows.value === 'counter' ? columns.options[0].value : 'counter';
    }
    const axes = [rows.value, columns.value];
    labels[labels.length - 1].hidden = axes.includes('counter');
    const pool = chosenPool(study, label => menuOf(label).selectedIndex);
    refill(violins, pooledViolins(study, pool));
    refill(heat, heatTable(study, pool, NORC_FIGURES[menuOf('Figure').selectedIndex], axes));
  };
  const change = () => {
    draw();
    history.replaceState(null, '', topicAddress('study', study,
      ...[...menus.values()].map(menu => String(menu.selectedIndex))));
  };
  draw();
  const first = [...menus.keys()].indexOf('Figure');
  return [
    html('h2', {}, 'Scatter, by NORC’s method'),
    html('div', {class: 'controls', change}, ...labels.slice(0, first)), violins,
    html('h2', {}, 'Heat table'),
    html('p', {class: 'faint'}, 'For the thresholds and runs chosen above. Deviation is the ' +
      'larger mean of a violin, and susceptibility how far noise moves it. Resilience joins ' +
      'both, relative to the other counters in the same runs.'),
    html('div', {class: 'controls', change}, ...labels.slice(first)), heat,
  ];
}
