// SPDX-License-Identifier: BSD-3-Clause
// A run in words, with all its totals and facts.

/** @param {Run} run */
function describeRun(run) {
  /** @param {string} name @param {(text: string) => string} sentence */
  const tell = (name, sentence) =>
    numberOf(run.metrics[name]) === null ? '' : sentence(marked(name, run.metrics[name]));
  const covers = factOf(run, 'energy_covers');
  return (run.status === 'ok' ? '' : `It did not end well (${run.status}). `) +
    tell('predicted_seconds', text => `It would take ${text}. `) +
    (run.metrics.predicted_seconds ? describeRecorded(run) :
      tell('wall_seconds', text => `It took ${text}. `)) +
    tell('energy_joules', text => `It used ${text}${covers && `, counting ${covers}`}. `) +
    tell('energy_joules', () =>
      factOf(run, 'energy_shared') && 'Other jobs may have been on those meters. ') +
    tell('mean_power_watts', text => `Its mean power was ${text}. `) +
    tell('mpi_share', text => `MPI took ${text} of its ranks' time.`);
}

/**
 * How its explanation begins.
 * @param {Run} run
 */
function drawVerdict(run) {
  const text = `${factOf(run, 'explanation_1')} ${factOf(run, 'explanation_2')} `;
  return text.trim() ?
    html('p', {}, text, html('a', {href: `#${run.id}/explanation`}, 'See why.')) : null;
}

views.push({
  id: 'summary',
  title: 'Summary',
  applies: () => true,
  draw(run) {
    const metrics = Object.entries(run.metrics);
    const lacksEnergy = run.kind === 'run' && numberOf(run.metrics.energy_joules) === null;
    return [
      html('p', {}, describeRun(run)),
      drawVerdict(run),
      ...run.warnings.map(text => html('p', {class: 'advice'}, `Warning: ${text}`)),
      lacksEnergy ? advice('It has no energy. To see which meters can be read, run',
        'wattif doctor') : null,
      html('h2', {}, 'Totals'),
      table(['Metric', 'Value', 'Note'], metrics.map(([name, metric]) =>
        [name, metricCell(name, metric), metric.reason || metric.note || '']), 'pnp'),
      ...run.facts.length ? [html('h2', {}, 'Facts'), table(['Fact', 'Value', 'Host'],
        run.facts.slice(0, 500).map(fact => [fact.key, fact.value, fact.host]), 'lpl')] : [],
      run.facts.length > 500 ? html('p', {class: 'faint'}, 'These are the first 500.') : null,
    ];
  },
});
