// SPDX-License-Identifier: BSD-3-Clause
// The opening view: the runs in words, and as a list to filter and sort.

const PAGE_RUNS = 100;

/** @param {Run} run */
function timeOf(run) {
  return run.metrics.predicted_seconds || run.metrics.wall_seconds;
}

/** @param {Metric | undefined} metric */
function numberOf(metric) {
  return metric ? metric.value : null;
}

/** @param {string} text */
function clipped(text) {
  return html('span', {class: 'clipped', title: text}, text);
}

/** @param {string} name @param {Metric | undefined} metric */
function briefCell(name, metric) {
  return html('span', {class: metric ? metric.source : null, title: marked(name, metric)},
    marked(name, metric).replace(/ \(.*/, ''));
}

/** @type {{title: string, style: string, key: (run: Run) => Cell, cell?: (run: Run) => Child}[]} */
const LIST_COLUMNS = [
  {title: 'Name', style: 'l', key: run => run.name,
    cell: run => html('a', {href: `#${run.id}`, class: 'clipped'}, run.name || run.id)},
  {title: 'Time', style: 'n', key: run => numberOf(timeOf(run)),
    cell: run => briefCell('seconds', timeOf(run))},
  {title: 'Energy', style: 'n', key: run => numberOf(run.metrics.energy_joules),
    cell: run => briefCell('energy_joules', run.metrics.energy_joules)},
  {title: 'Started', style: 'l', key: run => run.started_seconds, cell: dateOf},
  {title: 'Kind', style: 'l', key: run => run.kind},
  {title: 'Status', style: 'l', key: run => run.status},
  {title: 'Labels', style: 'l', key: labelsOf, cell: run => clipped(labelsOf(run))},
  {title: 'Command', style: 'l', key: run => run.command, cell: run => clipped(run.command)},
];

/** Kept while the reader looks at a run. */
const listState = {filter: '', column: 3, direction: -1, shown: PAGE_RUNS};

/** @param {Run[]} runs newest first */
function describeRuns(runs) {
  if (!runs.length) return 'No run matches.';
  const [first, last] = [runs[runs.length - 1], runs[0]].map(run => dateOf(run).slice(0, 10));
  const failed = runs.filter(run => run.status !== 'ok').length;
  const timed = runs.filter(run => run.kind === 'run' && numberOf(run.metrics.wall_seconds));
  const seconds = d3.sum(timed.map(run => run.metrics.wall_seconds.value));
  const metered = runs.filter(run => numberOf(run.metrics.energy_joules) !== null).length;
  return `${counted(runs.length, 'run')} under ` +
    `${counted(new Set(runs.map(run => run.name)).size, 'name')}, ` +
    `${first === last ? `on ${last}` : `from ${first} to ${last}`}. ` +
    `${failed ? `${failed} did not end well` : 'None failed'}. ` +
    (timed.length ? `The programs ran for ${quantity('seconds', seconds)} in all. ` : '') +
    (metered ? `Energy is known for ${counted(metered, 'run')}.` :
      'None has energy; “wattif doctor” says which meters can be read.');
}

/** @param {Run[]} runs */
function sortedRuns(runs) {
  const {key} = LIST_COLUMNS[listState.column];
  return runs.map(run => ({run, key: key(run)})).sort(({key: a}, {key: b}) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return listState.direction *
      (typeof a === 'number' ? a - Number(b) : naturally(a, String(b)));
  }).map(({run}) => run);
}

/** @param {Run[]} runs @returns {Cell[][]} */
function listCsv(runs) {
  /** @param {Metric | undefined} metric */
  const cells = metric => metric ? [metric.value, metric.source] : [null, null];
  return [['id', 'name', 'kind', 'status', 'started_seconds', 'seconds', 'seconds_source',
    'energy_joules', 'energy_source', 'labels', 'command'],
  ...runs.map(run => [run.id, run.name, run.kind, run.status, run.started_seconds,
    ...cells(timeOf(run)), ...cells(run.metrics.energy_joules), labelsOf(run), run.command])];
}

/** @param {Run[]} runs @param {Listed[]} topics @returns {Child[]} */
function drawList(runs, topics) {
  const heading = html('h1', {tabindex: -1}, 'Runs');
  if (!runs.length) {
    return [heading, advice('There are no runs here. Make one with', 'wattif run -- COMMAND')];
  }
  const texts = runs.map(run => [run.id, run.name, run.kind, run.status, run.host, dateOf(run),
    labelsOf(run), run.command].join(' ').toLowerCase());
  const words = html('p', {role: 'status'});
  const findings = html('div');
  const body = html('div');
  const more = html('button', {click: () => {
    listState.shown += 5 * PAGE_RUNS;
    update();
  }}, 'Show more');
  let matches = runs;
  /** @param {number} column */
  const sortBy = column => {
    listState.direction = column === listState.column ? -listState.direction : 1;
    listState.column = column;
    update();
    body.getElementsByTagName('button')[column].focus();
  };
  const update = () => {
    const wanted = listState.filter.toLowerCase().split(/\s+/);
    matches = listState.filter ?
      runs.filter((_, i) => wanted.every(word => texts[i].includes(word))) : runs;
    words.textContent = describeRuns(matches);
    refill(findings, drawFindings(topics, matches, matches === runs));
    matches = sortedRuns(matches);
    more.hidden = matches.length <= listState.shown;
    refill(body, [table(
      LIST_COLUMNS.map(({title}, i) => html('button', {click: () => sortBy(i)}, title)),
      matches.slice(0, listState.shown).map(run =>
        LIST_COLUMNS.map(({key, cell}) => cell ? cell(run) : String(key(run)))),
      LIST_COLUMNS.map(({style}) => style).join(''))]);
    body.getElementsByTagName('th')[listState.column]
      .setAttribute('aria-sort', listState.direction > 0 ? 'ascending' : 'descending');
  };
  const field = document.createElement('input');
  filled(field, {'type': 'search', 'value': listState.filter, 'aria-label': 'Filter',
    'placeholder': 'Filter by name, label, host, id…', 'input': () => {
      Object.assign(listState, {filter: field.value, shown: PAGE_RUNS});
      update();
    }}, []);
  update();
  return [heading, words,
    html('div', {class: 'controls'}, field, csvButton('Runs', () => listCsv(matches))),
    findings, body, html('p', {class: 'faint'}, '~ marks an estimate or a prediction.'),
    html('p', {}, more)];
}
