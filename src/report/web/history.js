// SPDX-License-Identifier: BSD-3-Clause
// A name's runs over time, and where they stepped to another level.

/** @param {PastView} view @param {[string, string]} label */
function isOfAllSeries({series}, [key, text]) {
  return series.every(({where}) => where.some(pair => pair[0] === key && pair[1] === text));
}

/**
 * What tells a series from the others.
 * @param {PastView} view @param {PastSeries} series
 */
function pastName(view, {where, host, covers}) {
  return [host, ...where.filter(label => !isOfAllSeries(view, label)).map(pair => pair.join('=')),
    view.series.some(other => other.covers !== covers) ? `(${covers})` : '']
    .filter(Boolean).join(' ');
}

/** @param {PastView} view @param {PastSeries} series */
function changesOf(view, series) {
  return series.levels.slice(1).map((level, i) => {
    const before = series.levels[i].median;
    const [from, to] = [before, level.median].map(value =>
      marked(view.metric, {value, source: series.source}));
    const size = before > 0 ? d3.format('+.1%')(level.median / before - 1) :
      level.median > before ? 'up' : 'down';
    return {name: pastName(view, series), level, from, to, size};
  });
}

/** @param {PastSeries} series */
function pastCount({levels}) {
  return d3.sum(levels.map(level => level.runs));
}

/** @param {PastView} view */
function newestChanges(view) {
  return view.series.flatMap(series => changesOf(view, series))
    .sort((a, b) => b.level.started_seconds - a.level.started_seconds);
}

/** @param {PastView} view */
function describePast(view) {
  const [newest, ...older] = newestChanges(view);
  const [only] = view.series;
  const title = titleOf(view.metric);
  if (!newest) {
    return `${title}: no change stands out from the noise in ${view.series_count > 1 ?
      `any of ${view.series_count} series` : `${counted(pastCount(only), 'run')}, around ${
        marked(view.metric, {value: only.levels[0].median, source: only.source})}`}.`;
  }
  return `${title}${newest.name && ` of ${newest.name}`} changed from ${newest.from} to ` +
    `${newest.to} (${newest.size}) on ${dateOf(newest.level)}` +
    (older.length ? `, after ${counted(older.length, 'earlier change')}.` : '.') +
    (view.series_count > 1 ? ` ${view.changed_count} of ${view.series_count} series changed.` : '');
}

/**
 * @param {Element} plot @param {PastView} view @param {PastSeries} series @param {number[]} lefts
 * @param {any} y
 */
function drawChanges(plot, view, series, lefts, y) {
  let free = 0;
  changesOf(view, series).forEach(({level, from, to, size}, i) => {
    const left = lefts[i + 1];
    shape(plot, 'path', {'d': `M${left},18V${y.range()[0]}`, 'stroke': colour(5),
      'stroke-width': 1.5, 'data-tip': `${from} to ${to} (${size})\n${dateOf(level)}`});
    if (left < free) return;
    shape(plot, 'text', {'x': left, 'y': 12, 'text-anchor': 'middle'}, size);
    free = left + 56;
  });
}

/** @param {PastView} view @param {PastSeries} series @param {boolean} isByDate */
function pastChart(view, series, isByDate) {
  const {metric} = view;
  const {source, levels} = series;
  const name = pastName(view, series);
  const points = series.points.map(([index, id, seconds, value, count = 1, low, high]) => ({
    x: isByDate ? seconds : index + 1, y: value, low, high, href: `#${id}`,
    tip: `${marked(metric, {value, source})}\nrun ${id}, ${dateOf({started_seconds: seconds})}` +
      (count > 1 ? `\nthe middle of ${count} runs, from ${quantity(metric, Number(low))} to ` +
        `${quantity(metric, Number(high))}` : '')}));
  const ends = levels.map(level => isByDate ? [level.started_seconds, level.last_seconds] :
    [level.index + 1, level.index + level.runs]);
  const stretches = levels.map(({median, runs}, i) => /** @type {Line} */ ({
    name: '', source, only: 'line', fill: 'var(--ink)', points: ends[i].map(x => ({x, y: median})),
    tip: `${marked(metric, {value: median, source})}, the median of ${counted(runs, 'run')}`}));
  // Hosts that ran the same share a scale.
  const peers = view.series.filter(other =>
    other.covers === series.covers && String(other.where) === String(series.where));
  /** @type {Line} */
  const dots = {name: '', source, only: 'points', fill: colour(0), points};
  return lineChart({
    title: `${titleOf(metric)}${name && ` of ${name}`}`,
    height: view.series.length > 1 ? 170 : undefined,
    x: isByDate ? {name: 'started_seconds', title: 'Started', isDate: true} :
      {name: 'run', title: 'Run number'},
    y: {name: metric, title: '', holds: peers
      .flatMap(other => other.points.flatMap(([, , , value, , low, high]) => [value, low, high]))},
    csv: [['run_number', 'id', 'started_seconds', metric, 'runs', 'least', 'largest', 'source'],
      ...series.points.map(([index, id, seconds, value, count = 1, low = value, high = value]) =>
        [index + 1, id, seconds, value, count, low, high, source])],
    note: points.length < pastCount(series) ? `Its ${counted(pastCount(series), 'run')} are ` +
      'binned: a point is the middle run of its bin, and the bar spans them all.' : '',
    under: (plot, x, y) => drawChanges(plot, view, series,
      ends.map(([start], i) => x(i ? (ends[i - 1][1] + start) / 2 : start)), y),
  }, points.length > 60 ? [dots, ...stretches] : [...stretches, dots]);
}

/**
 * The hosts apart if one of them changed, and otherwise together.
 * @param {PastView[]} views @param {string} metric
 */
function usualPast(views, metric) {
  const groupings = views.filter(view => view.metric === metric);
  return groupings.find(view => view.changed_count) || groupings[groupings.length - 1];
}

/** @param {PastTopic} topic @param {Ask} ask @returns {Child[]} */
function drawPast({views, most_runs: mostRuns}, ask) {
  const metric = ask('Metric', metricOptions(views.map(each => each.metric)));
  const groupings = views.filter(each => each.metric === metric);
  const words = groupings.map(each => String(each.is_by_host ? 'apart' : 'together'));
  const usual = words[groupings.indexOf(usualPast(views, metric))];
  const view = groupings[words.indexOf(ask('Hosts', words.map(word => [word, word]), usual))];
  const isByDate = ask('Against', [['date', 'date'], ['number', 'run number']]) === 'date';
  const changes = newestChanges(view);
  const skipped = Number(changes.every(change => !change.name));
  const common = view.series[0].where.filter(label => isOfAllSeries(view, label))
    .map(pair => pair.join('=')).join(' ');
  return [
    html('p', {}, describePast(view), common && ` These runs have ${common}.`),
    ...view.series.map(series => pastChart(view, series, isByDate)),
    html('p', {class: 'faint'}, 'Each level line is the median between two changes. A point ' +
      'leads to its run. Runs with other parameters, noise or meters are another series. Of ' +
      `like runs, the newest ${d3.format(',')(mostRuns)} count.`),
    ...changes.length ? [html('h2', {}, 'Changes'), table(
      ['Series', 'When', 'From', 'To', 'Change', 'At run'].slice(skipped),
      changes.map(({name, level, from, to, size}) => [name, dateOf(level), from, to, size,
        html('a', {href: `#${level.id}`}, level.id)].slice(skipped)),
      'llnnnl'.slice(skipped))] : [],
    view.series.length < view.series_count ? advice(`These are ${view.series.length} of ` +
      `${view.series_count} series, with those that changed first. For others, run`,
    'wattif report NAME --where KEY=VALUE') : null,
  ];
}

topicViews.push(/** @type {TopicView<PastTopic>} */ ({
  kind: 'history',
  title: 'History',
  describe: ({views}) => describePast(usualPast(views, views[0].metric)),
  draw: (topic, _, choices) => [
    withMenus(topicAddress('history', topic), choices, ask => drawPast(topic, ask)),
    topic.left_out ? advice(`This report leaves out the history of ${
      counted(topic.left_out, 'name')}. To see one, run`, 'wattif report NAME') : null,
  ],
}));
