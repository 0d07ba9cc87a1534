// SPDX-License-Identifier: BSD-3-Clause
// What a replay predicts of a trace, beside what that trace recorded.

/** @type {[string, string][]} */
const RECORDED_PARTS = [['computation', colour(0)], ['MPI', colour(1)]];
const MOST_PAIRED_RANKS = 8;

/**
 * @param {string} label @param {RankGroup} group @param {Source[]} sources of the recorded parts
 */
function recordedPair(label, {recorded, predicted}, sources) {
  return [
    {label: `${label}recorded`, startsGroup: true,
      parts: recorded.map((value, i) => ({value, source: sources[i]}))},
    {label: `${label}predicted`, parts: predicted.map(foreseen)},
  ];
}

/** @param {RankGroup[]} groups @param {Source[]} sources @returns {Child[]} */
function drawRecordedRanks(groups, sources) {
  if (groups.length <= MOST_PAIRED_RANKS) {
    return [splitBars('By rank', RECORDED_PARTS,
      groups.flatMap(group => recordedPair(`${group.first}: `, group, sources)))];
  }
  const size = groups[0].last + 1;
  return RECORDED_PARTS.map(([part], i) => {
    /** @param {'recorded' | 'predicted'} name @param {Source} source @returns {Line} */
    const line = (name, source) => ({name, source, points: groups.map(group => ({
      x: group.first, y: group[name][i],
      tip: `${size > 1 ? `ranks ${group.first} to ${group.last}` : `rank ${group.first}`}\n` +
        `${name}: ${marked('seconds', {value: group[name][i], source})}`}))});
    return lineChart({title: `${titleOf(part)} by rank`, x: {name: 'rank', title: 'Rank'},
      y: {name: 'seconds', title: 'Time', zero: true},
      note: size > 1 ? `Each point is the mean of ${size} ranks.` : ''},
    [line('recorded', sources[i]), line('predicted', 'predicted')]);
  });
}

/** @param {Run} run */
function describeRecorded(run) {
  const {predicted_seconds: predicted, recorded_seconds: recorded} = run.metrics;
  if (numberOf(recorded) === null) return '';
  return `The prediction is ${relativeWords(Number(predicted.value), Number(recorded.value))} ` +
    `the recorded ${marked('seconds', recorded)}` +
    (factOf(run, 'trace_edited') ? ', but iterations or directives changed the trace. ' : '. ');
}

views.push({
  id: 'recorded',
  title: 'Predicted beside recorded',
  applies: run => run.kind === 'replay' &&
    Boolean(run.metrics.recorded_seconds || run.metrics.recorded_mpi_seconds),
  draw(run) {
    const {metrics} = run;
    /** @type {RankGroup[] | undefined} */
    const groups = run.attachments.recorded_ranks;
    /** @type {[string, Metric | undefined, Metric][]} */
    const rows = [['total', metrics.recorded_seconds, metrics.predicted_seconds]];
    const {traffic} = run.attachments;
    const subject = traffic && traffic.job_count > 1 ? 'The slowest job' : 'It';
    const head = html('p', {}, `${subject} would take ` +
      `${marked('seconds', metrics.predicted_seconds)}. ${describeRecorded(run)}`);
    const totals = () => table(['Time', 'Recorded', 'Predicted', 'Change'],
      rows.map(([name, recorded, predicted]) => [name, metricCell('seconds', recorded),
        `~${quantity('seconds', predicted.value)}`,
        percentFrom(Number(predicted.value), Number(recorded && recorded.value))]), 'lnnn');
    if (!groups) {
      return [head, totals(), advice('For its computation and MPI, replay it again:', run.command)];
    }
    const recorded = [metrics.recorded_compute_seconds, metrics.recorded_mpi_seconds];
    const predicted = [metrics.compute_seconds, foreseen(
      Number(metrics.communication_seconds.value) + Number(metrics.unmodelled_seconds.value))];
    RECORDED_PARTS.forEach(([part], i) =>
      rows.push([part, recorded[i], predicted[i]]));
    const clock = factOf(run, 'trace_clock');
    return [head, totals(),
      splitBars('A mean rank', RECORDED_PARTS,
        [{label: 'recorded', parts: recorded}, {label: 'predicted', parts: predicted}],
        'The total lasts until the last rank ends; computation and MPI are the ranks\' means. ' +
        `MPI includes waiting.${clock === 'wall' ? '' :
          ` Computation was timed by the clock ${clock}, so the parts need not fill the run.`}`),
      ...drawRecordedRanks(groups, recorded.map(metric => metric.source))];
  },
});
