// SPDX-License-Identifier: BSD-3-Clause
// Any counter or time of a run, by region, by GPU kernel and by rank.

/**
 * @param {Value[]} values @param {(value: Value) => string} labelOf
 * @returns {[string, Metric][]}
 */
function barsOf(values, labelOf) {
  return values.map(value => [labelOf(value), value]);
}

/** @param {string} title @param {Value[]} values of one metric */
function rankChart(title, values) {
  const ranks = values.filter(value => value.rank !== null && value.thread === null)
    .sort((a, b) => Number(a.rank) - Number(b.rank));
  return ranks.length ?
    barChart(title, ranks[0].name, barsOf(ranks, value => `rank ${value.rank}`)) : null;
}

/**
 * The totals of parts, and below them one part by rank.
 * @param {string} noun @param {Value[]} values of one metric and kind @returns {Child[]}
 */
function partCharts(noun, values) {
  if (!values.length) return [];
  const {name} = values[0];
  const totals = values.filter(isTotal).sort((a, b) => Number(b.value) - Number(a.value));
  const ranked = grouped(values.filter(value => value.rank !== null && value.thread === null),
    value => value.part);
  const parts = [...new Set([...totals.map(value => value.part), ...ranked.keys()])]
    .filter(part => ranked.has(part));
  return [
    totals.length ? barChart(`${titleOf(name)} by ${noun}, over all ranks`, name,
      barsOf(totals, value => value.part)) : null,
    parts.length ? chooser(`One ${noun}`, parts, part =>
      [rankChart(`${titleOf(name)} in ${part} by rank`, ranked.get(part) || [])]) : null,
  ];
}

/**
 * A menu of the metrics that have a value, with times first.
 * @param {Value[]} values @param {(values: Value[]) => Child[]} draw
 */
function byMetric(values, draw) {
  const metrics = grouped(values, value => value.name);
  const known = new Set(values.filter(value => value.value !== null).map(value => value.name));
  const names = new Set(['wall_seconds', 'cpu_seconds', ...[...known].sort(naturally)]);
  return chooser('Metric', [...names].filter(name => known.has(name)),
    name => draw(metrics.get(name) || []));
}

views.push({
  id: 'counters',
  title: 'Counters',
  applies: run => run.kind === 'run',
  draw(run) {
    const values = run.values.filter(value => value.thread === null &&
      (value.kind === 'whole' ? value.rank !== null :
        /^(region|kernel)$/.test(value.kind) && (isTotal(value) || value.rank !== null)));
    if (!values.some(value => value.value !== null)) {
      return [advice('It has no values by region or rank; its totals are in the summary. Mark ' +
        'regions with libwattif, or count the events of an MPI program with',
      'wattif run --events instructions,cycles -- mpirun PROGRAM')];
    }
    return [byMetric(values, chosen => [
      ...partCharts('region', chosen.filter(value => value.kind === 'region')),
      ...partCharts('GPU kernel', chosen.filter(value => value.kind === 'kernel')),
      rankChart(`${titleOf(chosen[0].name)} by rank`,
        chosen.filter(value => value.kind === 'whole')),
    ])];
  },
});
