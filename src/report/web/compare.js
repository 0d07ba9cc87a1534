// SPDX-License-Identifier: BSD-3-Clause
// Two runs compared, each with its repetitions. wattif has worked out every pair beforehand.

/**
 * Each pair is there once, so the other way round its ratios are inverted.
 * @param {Side[]} sides @param {Side} first @param {Side} second
 */
function compared(sides, first, second) {
  const isTurned = sides.indexOf(first) < sides.indexOf(second);
  const [owner, other] = isTurned ? [second, first] : [first, second];
  const {ratios, warnings} = owner.pairs[sides.indexOf(other)];
  const metrics = ratios.map(([place, middle, from, to, word, why, source]) => {
    const {name} = owner.metrics[place];
    const [ratio, low, high] = isTurned ? [middle, to, from].map(n => n && 1 / n) :
      [middle, from, to];
    const verdict = isTurned && word !== 'unclear' ? word === 'lower' ? 'higher' : 'lower' : word;
    const medians = [first, second].flatMap(side => side.metrics.filter(m => m.name === name))
      .map(metric => metric.median);
    return {name, ratio, low, high, verdict, why, source, medians};
  });
  return {metrics, warnings: warnings[Number(isTurned)]};
}

/** @typedef {ReturnType<typeof compared>['metrics'][0]} Difference */

/** @param {Side[]} sides */
function newestSides(sides) {
  return [...sides].sort((a, b) => b.run.started_seconds - a.run.started_seconds);
}

/**
 * The newest pair of one program with the same parameters, or else of one kind. Two points of a
 * campaign are the last resort.
 * @param {Side[]} sides
 */
function usualPair(sides) {
  const newest = newestSides(sides);
  const pairs = newest.flatMap((second, i) => newest.slice(i + 1).map(first => [first, second]));
  /** @param {Side[]} pair */
  const likeness = ([{run: a, runs: m}, {run: b, runs: n}]) => Number(a.kind === b.kind) +
    5 * Number(Math.min(m, n) > 1 && !a.tags.campaign && !b.tags.campaign) +
    Number(a.status === 'ok' && b.status === 'ok') +
    2 * Number(!a.tags.campaign || a.tags.campaign !== b.tags.campaign) *
    Number((a.name === b.name || a.command === b.command) && a.kind === b.kind) *
    (1 + Number(JSON.stringify(a.parameters) === JSON.stringify(b.parameters)));
  return pairs.reduce((best, pair) => likeness(pair) > likeness(best) ? pair : best);
}

/** @param {Difference} metric */
function ratioTexts({ratio, low, high, verdict, why, source}) {
  return [ratio === null ? '–' : ratio.toFixed(3),
    low === null || high === null ? '–' : `${low.toFixed(3)} to ${high.toFixed(3)}`,
    verdict + (why && `: ${why}`) + (source === 'measured' ? '' : ` (${source})`)];
}

/** @param {Side[]} sides @param {Side[]} pair */
function describePair(sides, [first, second]) {
  const {metrics} = compared(sides, first, second);
  const [was, is] = [first, second].map(({run}) => first.run.name === second.run.name ?
    `${run.name} (${run.id.slice(0, 6)})` : `“${run.name || run.id}”`);
  const told = ['benchmark_seconds', 'wall_seconds', 'energy_joules']
    .flatMap(name => metrics.filter(metric => metric.name === name && metric.ratio !== null))
    .filter((metric, i) => !i || metric.name === 'energy_joules')
    .map(({name, ratio, verdict, source}) => {
      const size = d3.format('.1%')(Math.abs(Number(ratio) - 1));
      const way = `${source === 'measured' ? '' : '~'}${size} ` +
        `${Number(ratio) < 1 ? 'less' : 'more'} ${name === 'energy_joules' ? 'energy' : 'time'}`;
      return verdict === 'unclear' ? `${way} (which may be noise)` : way;
    });
  const clear = metrics.filter(metric => metric.verdict !== 'unclear').length;
  return (told.length ? `${is} takes ${told.join(' and ')} than ${was}. ` : `${is} and ${was}: `) +
    `${clear} of ${counted(metrics.length, 'shared metric')} clearly ${
      clear === 1 ? 'differs' : 'differ'}.`;
}

/** @param {Difference[]} metrics */
function ratioChart(metrics) {
  const shown = metrics.filter(metric => metric.ratio !== null);
  // A wide interval or one wild ratio would squeeze the others, so the scale is bounded.
  const widest = d3.max(shown.flatMap(m => [m.ratio, ...m.verdict === 'unclear' ? [] :
    [m.low, m.high]]).map(ratio => Math.abs(Math.log(Number(ratio)))));
  const steps = [[0.95, 0.98, 1.02, 1.05], [0.8, 0.9, 1.1, 1.25], [0.5, 0.7, 1.4, 2],
    [0.25, 0.5, 2, 4], [0.1, 0.3, 3, 10]];
  const ticks = steps.find(step => Math.log(step[3]) > widest) || steps[steps.length - 1];
  /** @type {[string, string][]} */
  const legend = [['lower', colour(0)], ['higher', colour(5)], ['unclear', 'var(--other)']];
  const csv = [['metric', 'first', 'second', 'ratio', 'low', 'high', 'verdict', 'source'],
    ...metrics.map(m => [m.name, ...m.medians, m.ratio, m.low, m.high, m.verdict, m.source])];
  return forestChart({title: 'Ratios', legend, csv, ticks: [1, ...ticks], mark: 1,
    axis: {name: 'ratio', title: 'Second ÷ first'},
    scale: d3.scaleLog().domain([ticks[3] ** -1.08, ticks[3] ** 1.08]),
    note: 'Ratios of geometric means, with 95% intervals. These cover the scatter of the ' +
      'repetitions, but not a drift of the machine between the two.'},
  shown.map(metric => {
    const [ratio, interval, verdict] = ratioTexts(metric);
    return {...metric, label: titleOf(metric.name), value: Number(metric.ratio),
      fill: String(new Map(legend).get(metric.verdict)),
      tip: `${metric.name}\n${ratio}${metric.low === null ? '' : ` (${interval})`}\n${verdict}`};
  }));
}

/** @param {Side[]} pair @returns {Child[]} */
function differingSettings(pair) {
  const [first, second] = pair.map(({run, facts}) => new Map(/** @type {[string, Cell][]} */ ([
    ['command', run.command], ['host', run.host],
    ...Object.entries(run.parameters).map(([key, value]) => [`parameter ${key}`, value]),
    ...Object.entries(run.tags).map(([key, text]) => [`tag ${key}`, text]),
    ...facts.map(([key, text]) => [`fact ${key}`, text])])));
  const rows = [...new Set([...first.keys(), ...second.keys()])]
    .filter(key => first.get(key) !== second.get(key))
    .map(key => [key, ...[first, second].map(side => side.has(key) ? String(side.get(key)) : '–')]);
  return [html('h2', {}, 'What else differs'), rows.length ?
    table(['Setting', 'First', 'Second'], rows, 'lpp') :
    html('p', {}, 'Nothing: the commands, hosts, parameters, tags and facts are the same.')];
}

/** @param {Side[]} sides @param {Ask} ask @returns {Child[]} */
function drawPair(sides, ask) {
  const options = newestSides(sides).map(({run, runs}) => [run.batch,
    [shortened(run.name, 200), shortened(labelsOf(run).replace(/campaign=\S+/, '').trim(), 280),
      dateOf(run), counted(runs, 'run'), run.id.slice(0, 6)].filter(Boolean).join(' · ')]);
  const pair = usualPair(sides).map((usual, i) => {
    const batch = ask(i ? 'Second' : 'First', options, usual.run.batch);
    return sides.find(side => side.run.batch === batch) || usual;
  });
  const [first, second] = pair;
  if (first === second) return [html('p', {class: 'advice'}, 'Choose two different runs.')];
  const {metrics, warnings} = compared(sides, first, second);
  const [was, is] = pair.map(({run}, i) => html('a', {href: `#${run.id}`}, i ? 'Second' : 'First'));
  return [
    html('p', {}, describePair(sides, pair)),
    ...warnings.map(text => html('p', {class: 'advice'}, `Warning: ${text}`)),
    metrics.some(({ratio, low, source}) => ratio !== null && low === null &&
      source !== 'predicted') ?
      advice('One run cannot tell a difference from noise. Repeat it with',
        'wattif run --repeat 5 -- COMMAND') : null,
    metrics.some(metric => metric.ratio !== null) ? ratioChart(metrics) : null,
    table(['Metric', was, is, 'Ratio', '95% interval', 'The second is'], metrics.map(metric =>
      [metric.name, ...metric.medians.map(median => quantity(metric.name, median)),
        ...ratioTexts(metric)]), 'lnnnnl'),
    ...differingSettings(pair),
  ];
}

topicViews.push(/** @type {TopicView<CompareTopic>} */ ({
  kind: 'compare',
  title: 'Comparison',
  holds: ({sides}, run) => sides.some(side => side.run.batch === run.batch),
  choicesFor({sides}, run) {
    const [first, second] = usualPair(sides).map(side => side.run.batch);
    return [first === run.batch ? second : first, run.batch];
  },
  describe: ({sides}) => describePair(sides, usualPair(sides)),
  draw(topic, runs, choices) {
    const batches = choices.map(id => (runs.find(run => run.id === id) || {batch: id}).batch);
    const isLacking = batches.some(id => id && !topic.sides.some(side => side.run.batch === id));
    return [
      isLacking ? advice('A run that the address names is not among these. Compare it with',
        'wattif compare RUN RUN') : null,
      withMenus(topicAddress('compare', topic), batches, ask => drawPair(topic.sides, ask)),
      topic.left_out ? advice(`The menus leave out ${counted(topic.left_out, 'more run')}. To ` +
        'choose among others, run', 'wattif report NAME NAME') : null,
    ];
  },
}));
