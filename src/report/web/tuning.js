// SPDX-License-Identifier: BSD-3-Clause
// A tuning: energy against time with the budget and the choice, and the grid of clocks.

/** @typedef {{name: string, time: Metric, energy: Metric, runs: number | null}} Trial */

/** @param {Run} run @returns {Trial[]} */
function trialsOf(run) {
  const parts = grouped(run.values.filter(value => value.kind === 'trial'), value => value.part);
  return [...parts].map(([name, values]) => {
    /** @param {string} metric @returns {Metric} */
    const find = metric =>
      values.find(value => value.name === metric) || {value: null, source: 'unavailable'};
    return {name, time: find('wall_seconds'), energy: find('energy_joules'),
      runs: find('runs').value};
  });
}

/** @param {Trial} trial */
function trialTip({name, time, energy}) {
  return `${name}\n${marked('energy_joules', energy)} in ${marked('seconds', time)}`;
}

/** @param {Trial[]} trials @returns {Cell[][]} */
function trialsCsv(trials) {
  return [['setting', 'wall_seconds', 'energy_joules', 'energy_source', 'runs'],
    ...trials.map(t => [t.name, t.time.value, t.energy.value, t.energy.source, t.runs])];
}

/** @param {Cell[]} numbers @param {number[]} range */
function paddedScale(numbers, range) {
  const [low, high] = d3.extent(numbers);
  const margin = 0.1 * (high - low || high || 1);
  return d3.scaleLinear([low - margin, high + margin], range);
}

/** @param {Run} run @param {Trial[]} trials */
function tradeChart(run, trials) {
  const choice = factOf(run, 'choice');
  const baseline = trials.find(trial => trial.name === 'baseline');
  const allowed = numberOf(run.metrics.allowed_slowdown_percent);
  const budget = baseline && allowed !== null ?
    Number(baseline.time.value) * (1 + allowed / 100) : null;
  const bottom = 300;
  const chart = {title: 'Energy against time', height: bottom + AXIS_HEIGHT, csv: trialsCsv(trials),
    note: `${sourceNote(trials.map(trial => trial.energy))}The axes do not start at zero.`};
  return figure(chart, (plot, width) => {
    const x = paddedScale([budget, ...trials.map(trial => trial.time.value)], [64, width - 24]);
    const y = paddedScale(trials.map(trial => trial.energy.value), [bottom, 16]);
    drawXAxis(plot, x, 'seconds', bottom);
    drawYAxis(plot, y, 'energy_joules', x.range());
    if (budget !== null) {
      shape(plot, 'rect', {'x': x(budget), 'width': width - 24 - x(budget), 'height': bottom,
        'fill': colour(-1), 'fill-opacity': 0.2,
        'data-tip': `The budget is ${quantity('seconds', budget)}`});
      shape(plot, 'text', {'x': width - 28, 'y': 14, 'text-anchor': 'end'},
        `over the budget of +${quantity('_percent', allowed)}`);
    }
    for (const trial of trials) {
      const role = trial.name === choice ? 'choice' : trial === baseline ? 'baseline' : '';
      const [cx, cy] = [x(trial.time.value), y(trial.energy.value)];
      shape(plot, 'circle', {cx, cy, 'r': role ? 8 : 6, 'data-tip': trialTip(trial),
        ...paint(colour(['', 'choice', 'baseline'].indexOf(role)), trial.energy.source)});
      if (role) shape(plot, 'text', {'x': cx, 'y': cy - 13, 'text-anchor': 'middle'}, role);
    }
  });
}

/** @param {Trial} trial @param {string} device */
function clockOf(trial, device) {
  const match = trial.name.match(`${device}\\.frequency=([^\\s,]+)`);
  return match ? match[1] : 'as found';
}

/** @param {string} clock such as "900MHz"; one that was left as found is the highest */
function hertzOf(clock) {
  return parseFloat(clock) * 1000 ** ('kMG'.indexOf(clock.slice(-3, -2)) + 1) || Number.MAX_VALUE;
}

/**
 * Trials that differ only in other knobs share a cell, which shows the choice or the thriftiest.
 * @param {Trial[]} trials @param {string} choice
 */
function clockGrid(trials, choice) {
  const [cpus, gpus] = ['cpu', 'gpu'].map(device =>
    [...new Set(trials.map(t => clockOf(t, device)))].sort((a, b) => hertzOf(a) - hertzOf(b)));
  if (cpus.length * gpus.length === 1) return null;
  cpus.reverse();
  const shade = d3.scaleSequential(d3.interpolateCividis)
    .domain(d3.extent(trials.map(trial => trial.energy.value)));
  const cells = [...grouped(trials, t => `${clockOf(t, 'cpu')} ${clockOf(t, 'gpu')}`).values()]
    .map(group => group.find(trial => trial.name === choice) ||
      group.reduce((a, b) => Number(b.energy.value) < Number(a.energy.value) ? b : a));
  const note = `${sourceNote(cells.map(trial => trial.energy))}Darker is less energy, ★ is the ` +
    'choice, and a blank has no result.';
  return gridChart(
    {title: 'Energy by CPU clock (rows) and GPU clock (columns)', csv: trialsCsv(cells), note},
    cpus, gpus, cells.map(trial => ({
      row: cpus.indexOf(clockOf(trial, 'cpu')), column: gpus.indexOf(clockOf(trial, 'gpu')),
      shade: shade(trial.energy.value), tip: trialTip(trial), source: trial.energy.source,
      text: (trial.name === choice ? '★ ' : '') + quantity('energy_joules', trial.energy.value),
    })));
}

/** @param {Run} run */
function describeTuning(run) {
  const choice = factOf(run, 'choice');
  /** @param {string} name */
  const total = name => marked(name, run.metrics[name]);
  return (choice === 'baseline' ? 'Change nothing: no saving was confirmed. ' :
    `The choice is ${choice}. It saves ${total('saving_percent')} of the energy, for a slowdown ` +
    `of ${total('slowdown_percent')}. `) +
    `The search took ${total('search_seconds')} and ${total('search_joules')}. ` +
    `The meters cover ${factOf(run, 'energy_covers')}.`;
}

views.push({
  id: 'tuning',
  title: 'Tuning',
  applies: run => run.kind === 'tuning',
  conclude: run => run.kind === 'tuning' && factOf(run, 'choice') ? describeTuning(run) : '',
  draw(run) {
    const trials = trialsOf(run);
    const good = trials.filter(trial => trial.time.value !== null && trial.energy.value !== null);
    if (!good.length) return [advice('No setting has a result. Run', 'wattif tune -- COMMAND')];
    return [
      html('p', {}, describeTuning(run)), tradeChart(run, good),
      clockGrid(good, factOf(run, 'choice')), html('h2', {}, 'Settings tried'),
      table(['Setting', 'Energy', 'Time', 'Runs', 'Note'], trials.map(trial => [trial.name,
        metricCell('energy_joules', trial.energy), metricCell('seconds', trial.time),
        quantity('runs', trial.runs), trial.time.note || '']), 'pnnnp'),
    ];
  },
});
