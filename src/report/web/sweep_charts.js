// SPDX-License-Identifier: BSD-3-Clause
// A sweep's charts: the metric with its law, the speed-up and the efficiency.

/**
 * The rows that differ only on one axis, each with its number there.
 * @typedef {{name: string, law: SweepLaw, points: {x: number, row: SweepRow}[]}} Strand
 */

/** @param {SweepTable} sweep @param {SweepRow} row @param {string} [skipped] */
function combinationOf(sweep, row, skipped) {
  return sweep.axes.flatMap(({name, varies}, i) =>
    varies && name !== skipped ? [`${name}=${row.texts[i]}`] : []).join(' ');
}

/** @param {SweepTable} sweep @param {string} parameter @returns {Strand[]} */
function strandsOf(sweep, parameter) {
  const groups = grouped(sweep.results, row => combinationOf(sweep, row, parameter));
  return sweep.laws.filter(law => law.parameter === parameter).map(law => {
    const name = combinationOf(sweep, sweep.results[law.row], parameter);
    const rows = groups.get(name) || [];
    return {name, law, points: rows.map(row => ({x: row.parameters[parameter], row}))};
  });
}

/** @param {SweepTable} sweep @param {SweepRow} row */
function medianInterval({metric}, row) {
  return row.low === null ? '–' : `${quantity(metric, row.low)} to ${quantity(metric, row.high)}`;
}

/** @param {SweepTable} sweep @param {SweepRow} row */
function sweepTip(sweep, row) {
  return `${combinationOf(sweep, row)}\n` +
    `${marked(sweep.metric, {value: row.median, source: row.source})}, ` +
    `the median of ${counted(row.runs, 'run')}` + (row.confidence === null ? '' :
    `\n${medianInterval(sweep, row)}, with ${d3.format('.0%')(row.confidence)} confidence`);
}

/** @param {SweepTable} sweep @returns {Cell[][]} */
function sweepCsv({axes, metric, results}) {
  return [[...axes.map(axis => axis.name), 'runs', metric, 'low', 'high', 'confidence', 'source',
    'speedup', 'efficiency'], ...results.map(row => [...row.texts, row.runs, row.median, row.low,
    row.high, row.confidence, row.source, row.speedup, row.efficiency])];
}

/**
 * A function's graph between the least and the largest of some numbers above 0.
 * @param {number[]} xs @param {(x: number) => number} y
 */
function functionGraph(xs, y) {
  const [low, high] = d3.extent(xs);
  return d3.range(101).map((/** @type {number} */ i) => low * (high / low) ** (i / 100))
    .map((/** @type {number} */ x) => ({x, y: y(x)}));
}

/** @param {Strand} strand @returns {Source} */
function strandSource({points}) {
  return (points.find(({row}) => row.source !== 'measured') || points[0]).row.source;
}

/** @param {SweepTable} sweep @param {string} title @param {boolean} isLog @returns {Axis} */
function parameterAxis({axes, results}, title, isLog) {
  const text = results[results.length - 1].texts[axes.findIndex(axis => axis.name === title)];
  const name = /B\/s$/.test(text) ? 'bytes_per_second' : /B$/.test(text) ? 'bytes' :
    /s$/.test(text) ? 'seconds' : 'parameter';
  return {name, title, isLog};
}

const SWEEP_NOTE = 'Faint dots are single runs. Bars hold the true median with at least 90% ' +
  'confidence, and need 5 runs. ';

/** @param {SweepTable} sweep @param {Strand[]} strands @param {Axis} x @param {boolean} isLog */
function scalingChart(sweep, strands, x, isLog) {
  /** @type {Line[]} */
  const medians = strands.map((strand, i) => ({name: strand.name, source: strandSource(strand),
    fill: colour(i), only: strand.law.law && !strand.law.is_poor ? 'points' : undefined,
    points: strand.points.map(({x, row}) =>
      ({x, y: row.median, low: row.low, high: row.high, tip: sweepTip(sweep, row)}))}));
  /** @type {Line[]} */
  const laws = strands.flatMap(({law, points}, i) => !law.law || law.is_poor ? [] : [{
    name: '', tip: `Fitted: ${law.law}`, source: 'estimated', fill: colour(i), only: 'line',
    points: functionGraph(points.map(point => point.x), at => d3.sum(law.terms.map(term =>
      term.coefficient * at ** term.exponent * Math.log2(at) ** term.log_exponent)))}]);
  /** @type {Line[]} */
  const singles = strands.map((strand, i) => ({name: '', source: 'measured', fill: colour(i),
    only: 'dots', points: strand.points.flatMap(({x, row}) => row.samples.map(y => ({x, y})))}));
  const title = titleOf(sweep.metric);
  return lineChart({title: `${title} against ${x.title}`, x, csv: sweepCsv(sweep),
    y: {name: sweep.metric, title, isLog, zero: true},
    note: (laws.length ? 'The dashed curves are the fitted laws. ' : '') + SWEEP_NOTE},
  [...singles, ...laws, ...medians]);
}

/** @param {SweepTable} sweep @param {Strand[]} strands @param {Axis} x @param {boolean} isLog */
function speedupCharts(sweep, strands, x, isLog) {
  const known = strands.map(({points}) => points.filter(({row}) => row.speedup !== null));
  const xs = known.flat().map(point => point.x);
  const bases = [...new Set(known.filter(points => points.length).map(points => points[0].x))];
  /**
   * @param {string} title @param {string} name @param {(row: SweepRow) => number | null} y
   * @param {(times: number) => number} ideal
   */
  const chart = (title, name, y, ideal) => lineChart({title, x, csv: sweepCsv(sweep), height: 230,
    y: {name, title, isLog: isLog && name === 'speedup', zero: true},
    note: `Against the smallest value of ${x.title}, for a fixed problem size.`}, [
    ...bases.map((base, i) => /** @type {Line} */ ({name: i ? '' : 'ideal', source: 'measured',
      fill: 'var(--other)', only: 'line',
      points: functionGraph([base, d3.max(xs)], at => ideal(at / base))})),
    ...strands.map((strand, i) => ({name: strand.name || strandSource(strand), fill: colour(i),
      source: strandSource(strand), points: known[i].map(({x, row}) => ({x, y: Number(y(row)),
        tip: `${combinationOf(sweep, row)}\n${title}: ${quantity(name, y(row))}`}))}))]);
  return xs.length ? [chart('Speed-up', 'speedup', row => row.speedup, times => times),
    chart('Efficiency', 'efficiency_share', row => row.efficiency, () => 1)] : [];
}

/**
 * For parameters that are words, such as hosts or compilers.
 * @param {SweepTable} sweep
 */
function combinationChart(sweep) {
  const rows = sweep.results.slice(0, 8 * MOST_ROWS);
  const title = titleOf(sweep.metric);
  const axis = {name: sweep.metric, title, zero: true};
  return forestChart({title: `${title} of each combination`, axis, csv: sweepCsv(sweep),
    scale: axisScale(axis, rows.flatMap(row => row.samples), [0, 1]),
    note: SWEEP_NOTE + (rows.length < sweep.results.length ? `The first ${rows.length}.` : '')},
  rows.map(row => ({...row, label: combinationOf(sweep, row), value: row.median, fill: colour(0),
    tip: sweepTip(sweep, row)})));
}
