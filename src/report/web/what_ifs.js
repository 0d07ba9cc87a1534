// SPDX-License-Identifier: BSD-3-Clause
// The replays of one command: predicted time against a varied setting, machine or placement.

/** @typedef {WhatIfRow & {index: number}} WhatIf */

const MOST_WHAT_IFS_LISTED = 100;
const LOG_FROM_RATIO = 30;

/** @param {WhatIfColumn[]} columns @param {WhatIf} row */
function whatIfLabel(columns, {index}) {
  return columns.map(({key, texts}) =>
    /^(machine|placement)$/.test(key) ? texts[index] : `${key}=${texts[index]}`).join(' ');
}

/** @param {WhatIfs} topic @returns {WhatIf[]} */
function whatIfsOf(topic) {
  return topic.rows.map((row, index) => ({...row, index}));
}

/** @param {WhatIfs} topic */
function describeWhatIfs(topic) {
  const rows = whatIfsOf(topic).sort((a, b) => a.seconds - b.seconds);
  const [best, worst] = [rows[0], rows[rows.length - 1]];
  const time = `~${quantity('seconds', best.seconds)}`;
  const recorded = topic.recorded_seconds === null ? '' :
    ` The recorded run took ${quantity('seconds', topic.recorded_seconds)}.`;
  if (worst.seconds <= 1.0005 * best.seconds) {
    return `All ${rows.length} replays would take ${time}.${recorded}`;
  }
  return `Of ${rows.length} replays the fastest is ${whatIfLabel(topic.columns, best)}, at ` +
    `${time}. The slowest, ${whatIfLabel(topic.columns, worst)}, takes ` +
    `${relativeWords(worst.seconds, best.seconds)} that.${recorded}`;
}

/** @param {number[]} numbers */
function spansDecades(numbers) {
  const [low, high] = d3.extent(numbers);
  return low > 0 && high / low >= LOG_FROM_RATIO;
}

/**
 * @param {WhatIfs} topic @param {WhatIf[]} rows @param {'seconds' | 'joules'} metric
 * @param {WhatIfColumn} across @param {WhatIfColumn[]} others a line for each of their values
 */
function whatIfCurves(topic, rows, metric, across, others) {
  const name = metric === 'seconds' ? 'predicted_seconds' : 'predicted_energy_joules';
  const placed = rows.filter(row => across.numbers[row.index] !== null && row[metric] !== null);
  /** @type {Line[]} */
  const lines = [...grouped(placed, row => whatIfLabel(others, row))].map(([label, members]) => ({
    name: label || 'predicted', source: 'predicted',
    points: members.map(row => ({x: Number(across.numbers[row.index]), y: Number(row[metric]),
      href: `#${row.id}/summary`,
      tip: `${whatIfLabel(topic.columns, row)}\n${marked(name, foreseen(row[metric]))}`}))
      .sort((a, b) => a.x - b.x)}));
  const xs = lines.flatMap(line => line.points.map(point => point.x));
  const recorded = metric === 'seconds' ? topic.recorded_seconds : null;
  if (recorded !== null) {
    lines.push({name: `recorded, ${quantity('seconds', recorded)}`, source: 'measured',
      only: 'line', fill: 'var(--ink)',
      points: d3.extent(xs).map((/** @type {number} */ x) => ({x, y: recorded}))});
  }
  const ys = lines.flatMap(line => line.points.map(point => point.y));
  const [isLogX, isLogY] = [spansDecades(xs), spansDecades(ys)];
  const apart = new Set(rows.filter(row => across.numbers[row.index] === null)
    .map(row => across.texts[row.index]));
  return lineChart({title: `${titleOf(name)} against ${across.key}`,
    x: {name: across.unit, title: across.key + (isLogX ? ' (log)' : ''), isLog: isLogX,
      spell: number => across.texts[across.numbers.indexOf(number)]},
    y: {name, title: titleOf(name) + (isLogY ? ' (log)' : ''), isLog: isLogY, zero: true},
    note: `A point leads to its replay.${apart.size ?
      ` The replays with ${[...apart].join(' or ')} are only in the table.` : ''}`}, lines);
}

/**
 * With more lines than colours, a menu holds all settings still but one.
 * @param {WhatIfs} topic @param {WhatIfColumn} across @returns {Child[]}
 */
function drawWhatIfCurves(topic, across) {
  const rows = whatIfsOf(topic);
  const others = topic.columns.filter(column => column !== across);
  /** @param {WhatIf[]} some @param {WhatIfColumn[]} apart */
  const charts = (some, apart) => [whatIfCurves(topic, some, 'seconds', across, apart),
    some.some(row => row.joules !== null) ?
      whatIfCurves(topic, some, 'joules', across, apart) : null];
  if (grouped(rows, row => whatIfLabel(others, row)).size <= COLOURS) return charts(rows, others);
  const apart = others.filter(column => new Set(column.texts).size <= COLOURS).slice(0, 1);
  const held = grouped(rows, row => whatIfLabel(others.filter(c => c !== apart[0]), row));
  return [chooser('With', [...held.keys()], choice => charts(held.get(choice) || [], apart))];
}

/** @param {WhatIfs} topic */
function whatIfBars(topic) {
  /** @type {[string, Metric][]} */
  const bars = whatIfsOf(topic).sort((a, b) => a.seconds - b.seconds)
    .map(row => [whatIfLabel(topic.columns, row), foreseen(row.seconds)]);
  if (topic.recorded_seconds !== null) {
    bars.unshift(['recorded', {value: topic.recorded_seconds, source: 'measured'}]);
  }
  return barChart('Predicted time', 'predicted_seconds', bars);
}

/** @param {WhatIfs} topic @returns {Child[]} */
function whatIfTable(topic) {
  const rows = whatIfsOf(topic).sort((a, b) => a.seconds - b.seconds);
  const keys = topic.columns.map(column => column.key);
  const hasEnergy = rows.some(row => row.joules !== null);
  /** @param {WhatIf} row */
  const textsOf = row => topic.columns.map(column => column.texts[row.index]);
  return [
    html('h2', {}, 'Replays, the fastest first'),
    table(['Predicted', 'Slower by', ...hasEnergy ? ['Energy'] : [], ...keys],
      rows.slice(0, MOST_WHAT_IFS_LISTED).map(row => [
        html('a', {href: `#${row.id}/summary`}, `~${quantity('seconds', row.seconds)}`),
        percentFrom(row.seconds, rows[0].seconds),
        ...hasEnergy ? [metricCell('energy_joules', foreseen(row.joules))] : [], ...textsOf(row)]),
      hasEnergy ? 'nnn' : 'nn'),
    html('div', {class: 'controls'}, csvButton('Replays', () => [
      ['id', ...keys, 'predicted_seconds', 'predicted_joules'],
      ...rows.map(row => [row.id, ...textsOf(row), row.seconds, row.joules])]),
    rows.length > MOST_WHAT_IFS_LISTED ? html('span', {class: 'faint'},
      `These are ${MOST_WHAT_IFS_LISTED} of ${rows.length}; the CSV has all.`) : null),
  ];
}

topicViews.push({
  kind: 'what-ifs',
  title: 'What-ifs',
  describe: describeWhatIfs,
  holds: (/** @type {WhatIfs} */ topic, run) =>
    run.name === topic.name && topic.rows.some(row => row.id === run.id),
  draw(/** @type {WhatIfs} */ topic, runs) {
    /** @param {WhatIfColumn} column */
    const places = column => new Set(column.numbers.filter(number => number !== null)).size;
    const axes = new Map(topic.columns.filter(column => places(column) > 1)
      .sort((a, b) => places(b) - places(a)).map(column => [column.key, column]));
    /** @param {string} key */
    const curves = key => drawWhatIfCurves(topic, /** @type {WhatIfColumn} */ (axes.get(key)));
    const keys = [...axes.keys()];
    const first = runs.find(run => run.id === topic.rows[0].id);
    return [
      html('p', {}, describeWhatIfs(topic)),
      first && first.command ? html('p', {}, html('code', {}, first.command)) : null,
      ...keys.length > 1 ? [chooser('Against', keys, curves)] :
        keys.length ? curves(keys[0]) : [whatIfBars(topic)],
      ...whatIfTable(topic),
      topic.left_out ? advice(`This page leaves out ${counted(topic.left_out, 'older table')} of ` +
        'what-ifs. Choose fewer runs, as with', 'wattif report NAME') : null,
    ];
  },
});
