// SPDX-License-Identifier: BSD-3-Clause
// A sweep: how a metric scales with each parameter.

/**
 * The numeric parameters that vary: the workers first, and then those with more values.
 * @param {SweepTable} sweep
 */
function sweptParameters({laws, workers}) {
  /** @param {SweepLaw} law */
  const rank = law => law.parameter === workers ? 1e9 : law.points;
  return [...new Set([...laws].sort((a, b) => rank(b) - rank(a)).map(law => law.parameter))];
}

/** @param {SweepTable} sweep @param {string | undefined} parameter */
function describeSweep(sweep, parameter) {
  /** @param {SweepRow} row */
  const median = row => marked(sweep.metric, {value: row.median, source: row.source});
  if (parameter === undefined) {
    const rows = [...sweep.results].sort((a, b) => a.median - b.median);
    const [least, most] = [rows[0], rows[rows.length - 1]];
    return `${titleOf(sweep.metric)} ranges from ${median(least)} at ` +
      `${combinationOf(sweep, least)} to ${median(most)} at ${combinationOf(sweep, most)}.`;
  }
  const {name, law, points} = strandsOf(sweep, parameter)
    .reduce((best, strand) => strand.points.length >= best.points.length ? strand : best);
  const [first, last] = [points[0].row, points[points.length - 1].row];
  const axis = sweep.axes.findIndex(each => each.name === parameter);
  const gain = parameter === sweep.workers && last.speedup !== null ?
    `: a speed-up of ${last.speedup.toFixed(2)}, ` +
    `${d3.format('.0%')(last.efficiency)} of the ideal` : '';
  return `${titleOf(sweep.metric)}${name && ` at ${name}`} goes from ${median(first)} to ` +
    `${median(last)} as ${parameter} goes from ${first.texts[axis]} to ${last.texts[axis]}` +
    `${gain}.` + (law.law && !law.is_poor ? ` It fits ${law.law}.` : '');
}

/** @param {SweepTable} sweep @param {Strand[]} strands @returns {Child[]} */
function lawTable({metric}, strands) {
  if (!strands.some(({law}) => law.law)) {
    return [html('p', {class: 'advice'}, `No scaling law: ${strands[0].law.reason}.`)];
  }
  const skipped = Number(strands.length === 1 && !strands[0].name);
  const rows = strands.map(({name, law}) => [name,
    law.law ? html('span', {class: 'estimated'}, `~ ${law.law}`) : '–',
    law.law ? d3.format('.1%')(law.error_share) : '–',
    law.reason || (law.is_poor ? 'a poor fit: do not rely on it' :
      law.rival ? `${law.rival.shape} is not ruled out` : '')]);
  return [html('h2', {}, 'Fitted laws'),
    table(['With', metric, 'Error', 'Note'].slice(skipped), rows.map(row => row.slice(skipped)),
      'llnp'.slice(skipped)),
    html('p', {class: 'faint'}, 'log is to base 2, times are in seconds and sizes in bytes. ' +
      'The error is the mean miss at a point that was left out of the fit. A law holds only for ' +
      'the range that was measured, and a poor one is not drawn.')];
}

/** @param {SweepTable} sweep */
function medianTable(sweep) {
  const {axes, results, metric, workers} = sweep;
  /** @type {[string, unknown, (row: SweepRow) => Child][]} */
  const offered = [
    ['Runs', true, row => String(row.runs)],
    [titleOf(metric), true, row => metricCell(metric, {value: row.median, source: row.source})],
    ['Interval', results.some(row => row.low !== null), row => medianInterval(sweep, row)],
    ['Energy', metric !== 'energy_joules' && results.some(row => row.energy_joules),
      row => metricCell('energy_joules', row.energy_joules || undefined)],
    ['Meters', new Set(results.flatMap(row => row.energy_joules || []).map(e => e.covers)).size > 1,
      row => row.energy_joules ? row.energy_joules.covers : '–'],
    ['Speed-up', workers, row => row.speedup === null ? '–' : row.speedup.toFixed(2)],
    ['Efficiency', workers, row => row.speedup === null ? '–' : d3.format('.0%')(row.efficiency)],
  ];
  const columns = offered.filter(([, isShown]) => isShown);
  return table([...axes.map(axis => axis.name), ...columns.map(([title]) => title)],
    results.map(row => [...row.texts, ...columns.map(([, , cell]) => cell(row))]),
    axes.map(axis => axis.is_numeric ? 'n' : 'l').join('') + 'n'.repeat(columns.length));
}

/** @param {SweepTable} sweep @param {string} parameter @param {Ask} ask @returns {Child[]} */
function drawScaling(sweep, parameter, ask) {
  const all = strandsOf(sweep, parameter);
  const starts = d3.range(0, all.length, COLOURS).map((/** @type {number} */ start) =>
    [String(start), `${start + 1} to ${Math.min(start + COLOURS, all.length)} of ${all.length}`]);
  const start = Number(ask('Lines', starts));
  const strands = all.slice(start, start + COLOURS);
  const [least, most] = d3.extent(sweep.results.map(row => row.parameters[parameter]));
  const isPositive = sweep.results.every(row => row.samples[0] > 0);
  const axes = ask('Axes', [['linear', 'linear'], ...least > 0 ? [['log-x', 'log x']] : [],
    ...least > 0 && isPositive ? [['log', 'log x and y']] : []], most > 10 * least ? 'log' : '');
  const x = parameterAxis(sweep, parameter, axes !== 'linear');
  return [scalingChart(sweep, strands, x, axes === 'log'), ...lawTable(sweep, strands),
    ...parameter === sweep.workers ? speedupCharts(sweep, strands, x, axes === 'log') : []];
}

/** @param {SweepTopic} topic @param {Ask} ask @returns {Child[]} */
function drawSweep({tables}, ask) {
  const metric = ask('Metric', metricOptions(tables.map(each => each.metric)));
  const sweep = tables.find(each => each.metric === metric) || tables[0];
  const parameters = sweptParameters(sweep);
  const parameter = parameters.length ? ask('Against', parameters.map(p => [p, p])) : undefined;
  return [
    html('p', {}, describeSweep(sweep, parameter)),
    ...parameter === undefined ? [combinationChart(sweep)] : drawScaling(sweep, parameter, ask),
    html('h2', {}, 'Medians'),
    medianTable(sweep),
    sweep.results.some(row => row.energy_joules && row.energy_joules.shared) ? html('p',
      {class: 'advice'}, 'Other jobs were on the meters, and their energy is counted too.') : null,
    sweep.runs_left_out ? html('p', {class: 'faint'}, 'Left out for want of a comparable ' +
      `${metric}: ${counted(sweep.runs_left_out, 'run')}.`) : null,
  ];
}

/** @param {SweepTopic} topic @param {Run[]} runs */
function failedRunsAdvice({id}, runs) {
  const failed = runs.filter(run => run.tags.campaign === id && run.status !== 'ok');
  return failed.length ? advice(`This leaves out ${counted(failed.length, 'run')} that did not ` +
    'end well. See', `wattif list --where campaign=${id}`) : null;
}

topicViews.push(/** @type {TopicView<SweepTopic>} */ ({
  kind: 'sweep',
  title: 'Sweep',
  holds: (topic, run) => run.tags.campaign === topic.id,
  describe: ({tables, runs}) => tables.length ?
    describeSweep(tables[0], sweptParameters(tables[0])[0]) :
    `Its ${counted(runs, 'run')} have too many combinations to show.`,
  draw: (topic, runs, choices) => [
    html('p', {class: 'faint'}, `campaign ${topic.id} · ${dateOf(topic)} · ` +
      `${counted(topic.runs, 'run')} that ended well`),
    failedRunsAdvice(topic, runs),
    topic.tables.length ?
      withMenus(topicAddress('sweep', topic), choices, ask => drawSweep(topic, ask)) :
      advice('It has too many combinations to show. Choose some with',
        `wattif report --where campaign=${topic.id} --where KEY=VALUE`),
    topic.left_out ? advice(`This report leaves out ${
      counted(topic.left_out, 'older campaign')}. To see one, run`,
    'wattif report --where campaign=ID') : null,
  ],
}));
