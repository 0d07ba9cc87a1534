// SPDX-License-Identifier: BSD-3-Clause
// NORC's figures as a heat table of any two of a study's dimensions.

/** @type {('resilience' | 'deviation' | 'susceptibility')[]} */
const NORC_FIGURES = ['resilience', 'deviation', 'susceptibility'];
const [MOST_HEAT_ROWS, MOST_HEAT_COLUMNS] = [64, 24];

/** @typedef {{name: string, values: (string | null)[]}} HeatAxis null pools all values */
/** @typedef {{row: number, column: number, pool: Pool, score: Score}} HeatCell */

/** @param {string | null} value */
function heatLabel(value) {
  return value === null ? 'all' : value || '(none)';
}

/** @param {Pool} pool */
function poolWords({only}) {
  return Object.entries(only).filter(([name, value]) => name !== 'counter' && value !== null)
    .map(([name, value]) => `${name} ${heatLabel(value)}`);
}

/** @param {Score} score */
function scoreWords(score) {
  return NORC_FIGURES.map(name =>
    `${name} ${score.source === 'measured' ? '' : '~'}${norcText(name, score[name])}`);
}

/**
 * @param {Study} study @param {Pool} base @param {HeatAxis} down @param {HeatAxis} across
 * @returns {HeatCell[]}
 */
function heatCells(study, base, down, across) {
  /** @type {Map<string, Score[]>} */
  const pooled = new Map();
  return down.values.flatMap((first, row) => across.values.map((second, column) => {
    const pool = {...base, only: {...base.only, [down.name]: first, [across.name]: second}};
    const key = JSON.stringify({...pool.only, counter: null});
    const scores = pooled.get(key) || poolScores(study, pool);
    pooled.set(key, scores);
    const score = scores.find(each => each.counter === pool.only.counter) || scores[0];
    return {row, column, pool, score};
  }));
}

/**
 * From the worst number to the best. Deviations span decades, of which the worst four show.
 * @param {string} name @param {number[]} numbers
 */
function heatScale(name, numbers) {
  if (name === 'resilience') return d3.scaleLinear([0.25, 1], [0, 1]);
  const [least = 1, most = 1] = d3.extent(numbers.filter(n => n > 0 && Number.isFinite(n)));
  const best = Math.max(Math.min(least, most / 10), most / 1e4);
  return (name === 'deviation' ? d3.scaleLog([most, best], [0, 1]) :
    d3.scaleLinear([most, 0], [0, 1])).clamp(true);
}

/** @param {number} merit from 0, which stands out most, to 1 */
function meritStep(merit) {
  return heatStep(d3.scaleLinear([1, 0], [0, 1]), merit);
}

/**
 * @param {typeof NORC_FIGURES[0]} name @param {HeatAxis} down @param {HeatAxis} across
 * @param {HeatCell[]} cells @param {(cell: HeatCell, mark: Element) => void} pick
 */
function heatChart(name, down, across, cells, pick) {
  const [rows, columns] = [down, across].map(axis => axis.values.map(heatLabel));
  const left = labelWidth(rows, pageWidth());
  const longest = 7 * d3.max(columns.map(column => column.length));
  const step = Math.min(Math.max(120, longest + 14), (pageWidth() - left) / columns.length);
  const slant = longest + 4 > step ? Math.min(longest, 1.4 * left + 0.7 * step, 200) : 0;
  const [top, pitch] = [22 + 0.7 * slant, 28];
  const scale = heatScale(name, cells.map(cell => cell.score[name]));
  /** @type {[string, string][]} */
  const legend = [1, 0.75, 0.5, 0.25, 0].map(merit => [
    `${norcText(name, Math.abs(scale.invert(merit)))}${merit === 1 ? ', best' : ''}`,
    heat(meritStep(merit))]);
  const csv = [[down.name, across.name, ...NORC_FIGURES, 'source'],
    ...cells.map(({row, column, score}) => [rows[row], columns[column],
      ...NORC_FIGURES.map(each => (Number.isFinite(score[each]) ? score[each] : null)),
      score.source])];
  const note = `${sourceNote(cells.map(({score}) => ({source: score.source, value: 0})))}` +
    'Click a cell, or press Enter on it, for its violins.';
  const title = `${titleOf(name)} by ` +
    [down, across].map(axis => axis.name).filter(each => each !== 'nothing').join(' and ');
  return figure({title, csv, legend, note, height: top + rows.length * pitch}, plot => {
    rows.forEach((row, i) => rowLabel(plot, row, left, top + (i + 0.5) * pitch - 1));
    columns.forEach((column, i) => shape(plot, 'text', {'text-anchor': slant ? 'end' : 'middle',
      'transform': `translate(${left + (i + 0.5) * step},${top - 7}) rotate(${slant ? 45 : 0})`},
    shortened(column, slant || step)));
    for (const cell of cells) {
      const {row, column, pool, score} = cell;
      const [x, y, number] = [left + column * step, top + row * pitch, score[name]];
      const level = Number.isFinite(number) ? meritStep(scale(number)) : -1;
      const mark = shape(plot, 'rect', {x, y, 'width': step - 2, 'height': pitch - 2, 'rx': 2,
        ...paint(level < 0 ? 'var(--wash)' : heat(level), score.source),
        'fill-opacity': 1, 'cursor': 'pointer',
        'stroke': score.source === 'measured' ? null : 'var(--ink)',
        'click': () => pick(cell, mark),
        'data-tip': [score.counter, ...poolWords(pool), ...scoreWords(score)].join('\n')});
      const text = norcText(name, number);
      if (7 * text.length > step) continue;
      shape(plot, 'text', {'x': x + step / 2 - 1, 'y': y + pitch / 2 + 3, 'text-anchor': 'middle',
        'style': `fill: var(${level < FIRST_STRONG_HEAT ? '--ink' : '--paper'})`}, text);
    }
  });
}

/**
 * The table, and below it the violins of the cell that was picked.
 * @param {Study} study @param {Pool} pool @param {typeof NORC_FIGURES[0]} name
 * @param {string[]} axes the dimensions down and across @returns {Child[]}
 */
function heatTable(study, pool, name, axes) {
  const dimensions = studyDimensions(study);
  /** @type {string[]} */
  const cuts = [];
  const [down, across] = axes.map((axis, i) => {
    const all = dimensions.get(axis) || [];
    const values = all.slice(0, i ? MOST_HEAT_COLUMNS : MOST_HEAT_ROWS);
    if (axis !== 'counter' && typeof pool.only[axis] === 'string') {
      return {name: axis, values: [pool.only[axis]]};
    }
    if (values.length < all.length) cuts.push(`${values.length} of ${all.length} by ${axis}`);
    return {name: axis, values: axis === 'counter' ? values : [...values, null]};
  });
  const picked = html('div', {'id': 'picked', 'aria-live': 'polite'});
  /** @param {HeatCell} cell @param {Element} mark */
  const pick = ({pool: own, score}, mark) => {
    document.querySelectorAll('.picked').forEach(node => node.classList.remove('picked'));
    mark.classList.add('picked');
    refill(picked, [violinChart([`Deviations of ${score.counter}`, ...poolWords(own)].join(', '),
      study.tallies.bins, [score], `Its ${scoreWords(score).join(', ')}.`),
    html('p', {class: 'faint'}, 'As given by ', html('code', {}, poolCommand(study, own)))]);
    picked.scrollIntoView({block: 'nearest'});
  };
  return [heatChart(name, down, across, heatCells(study, pool, down, across), pick), picked,
    cuts.length ? advice(`The table has the first ${cuts.join(', and ')}. All are in`,
      studyCommand(study, ['noise', 'rank'], '--group', '')) : null];
}
