// SPDX-License-Identifier: BSD-3-Clause
// Which of a run's sampled quantities rise and fall together.

const LEAST_SAMPLES = 8;
const MOST_CORRELATED = 16;

/**
 * Pearson's r, at the times of the series with fewer points; null if it has no meaning.
 * @param {Series} a @param {Series} b @returns {number | null}
 */
function correlation(a, b) {
  if (a.seconds.length > b.seconds.length) return correlation(b, a);
  const pairs = a.seconds.map((seconds, i) => [a.mean[i], b.mean[pointAt(b, seconds)]])
    .filter(pair => pair.every(Number.isFinite));
  const [xs, ys] = [0, 1].map(side => pairs.map(pair => pair[side]));
  const [meanX, meanY] = [d3.mean(xs), d3.mean(ys)];
  const spread = (pairs.length - 1) * d3.deviation(xs) * d3.deviation(ys);
  return pairs.length >= LEAST_SAMPLES && spread > 0 ?
    d3.sum(pairs.map(([x, y]) => (x - meanX) * (y - meanY))) / spread : null;
}

/** @param {Series[]} series */
function correlationChart(series) {
  const varying = series.filter(line => correlation(line, line) !== null);
  if (varying.length < 2) return samplesAdvice();
  const lines = varying.slice(0, MOST_CORRELATED);
  const names = lines.map(line => `${titleOf(line.name)}, ${line.device}`);
  const pairs = lines.flatMap((a, row) =>
    lines.map((b, column) => ({row, column, r: correlation(a, b)})));
  const note = 'Pearson’s r, from −1 (orange) to 1 (purple), of the quantities that vary. ' +
    'Columns are numbered like the rows.' +
    (lines.length < varying.length ? ` The first ${lines.length} of ${varying.length}.` : '');
  const csv = [['first', 'second', 'r'], ...pairs.map(p => [names[p.row], names[p.column], p.r])];
  return gridChart({title: 'Correlations over time', csv, note},
    names.map((name, i) => `${i + 1}. ${name}`), names.map((_, i) => String(i + 1)),
    pairs.flatMap(({row, column, r}) => r === null ? [] : [{row, column, source: 'measured',
      shade: d3.interpolatePuOr(0.5 - 0.45 * r), text: r.toFixed(2),
      tip: `${names[row]}\n${names[column]}\nr = ${r.toFixed(2)}`}]));
}

views.push({
  id: 'correlations',
  title: 'Correlations',
  applies: run => run.kind === 'run',
  draw: run => byHost(run, series => [correlationChart(series)]),
});
