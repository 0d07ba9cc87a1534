// SPDX-License-Identifier: BSD-3-Clause
// A noise study's sums added up for some of its runs, and NORC's figures of them, which are
// defined in analyse/noise_scores.c.

const CELL_LABELS = ['benchmark', 'system', 'resources', 'parameters'];
const NOISE_SIDES = ['quiet', 'noisy'];

/**
 * The counters, and each label that has several values in the study.
 * @param {Study} study @returns {Map<string, string[]>}
 */
function studyDimensions({ranking, tallies}) {
  /** @type {[string, string[]][]} */
  const labels = CELL_LABELS.map((name, i) => [name, tallies.cells.map(cell => cell[i])]);
  const dimensions = new Map([['counter', ranking.map(entry => entry.counter)]]);
  labels.unshift(['noise', tallies.patterns]);
  for (const [name, values] of labels) {
    if (new Set(values).size > 1) dimensions.set(name, [...new Set(values)].sort(naturally));
  }
  return dimensions;
}

/** @param {number} larger @param {number} smaller */
function beyondRounding(larger, smaller) {
  return larger - smaller <= 1e-12 * larger ? 0 : larger - smaller;
}

/** @param {Deviations[]} sides */
function norcFigures(sides) {
  const means = sides.map(side => side.sum / side.weight);
  const [quiet, noisy] = sides.map((side, i) =>
    beyondRounding(side.squares / side.weight, means[i] ** 2));
  const deviation = Math.max(...means);
  const gap = beyondRounding(deviation, Math.min(...means));
  return {deviation, susceptibility: gap === 0 ? 0 : gap / Math.sqrt(quiet + noisy),
    resilience: NaN};
}

/** @param {Score[]} scores */
function setResiliences(scores) {
  const known = scores.filter(score => Number.isFinite(score.susceptibility));
  const [leastD, mostD] = d3.extent(known.map(score => score.deviation));
  const [leastS, mostS] = d3.extent(known.map(score => score.susceptibility));
  const weight = leastD > 0 ? Math.min(1, leastS / mostS / (leastD / mostD)) : 1;
  for (const score of known) {
    score.resilience =
      1 / ((1 + score.deviation / mostD) * (1 + weight * score.susceptibility / mostS));
  }
}

/** @param {Study} study @param {string} counter @returns {Source} */
function counterSource(study, counter) {
  return study.estimated.includes(counter) ? 'estimated' : 'measured';
}

/**
 * Of all counters, since resilience is relative. What is undefined is not finite.
 * @param {Study} study @param {Pool} pool @returns {Score[]}
 */
function poolScores(study, {only, contribution, visits}) {
  const {tallies} = study;
  /** @returns {Deviations[]} */
  const empty = () => NOISE_SIDES.map(() => ({weight: 0, sum: 0, squares: 0, bins: []}));
  const byCounter = tallies.counters.map(empty);
  const wanted = tallies.patterns.findIndex(pattern => pattern === only.noise);
  const isKept = tallies.cells.map(cell =>
    CELL_LABELS.every((name, i) => typeof only[name] !== 'string' || only[name] === cell[i]));
  for (const tally of tallies.sums) {
    if (tally[0] !== wanted || !isKept[tally[1]]) continue;
    const [, , counter, side, contributionStep, visitsStep, weight, sum, squares, bins] = tally;
    if (tallies.contributions[contributionStep] < contribution ||
        tallies.visits[visitsStep] < visits) continue;
    const total = byCounter[counter][side];
    total.weight += weight;
    total.sum += sum;
    total.squares += squares;
    for (let i = 0; i < bins.length; i += 2) {
      total.bins[bins[i]] = (total.bins[bins[i]] || 0) + weight * bins[i + 1] / tallies.bins.parts;
    }
  }
  const scores = study.ranking.map(({counter}) => {
    const sides = byCounter[tallies.counters.indexOf(counter)] || empty();
    return {counter, sides, source: counterSource(study, counter), ...norcFigures(sides)};
  });
  setResiliences(scores);
  return scores;
}

/** @param {string} name of a figure @param {number | null} number */
function norcText(name, number) {
  if (number === null || !Number.isFinite(number)) return '–';
  if (name !== 'deviation') return number < 1000 ? number.toFixed(3) : d3.format('.3s')(number);
  return `${d3.format(number > 0 && number < 1e-4 ? '.1e' : ',.3~r')(number)}%`;
}

/** @param {Study} study @param {string[]} words before its name @param {string[]} flags */
function studyCommand(study, words, ...flags) {
  return ['wattif', ...words, study.name, ...flags].map(word =>
    (/^[\w.,:=+/-]+$/.test(word) ? word : `'${word.replace(/'/g, '\'\\\'\'')}'`)).join(' ');
}

/**
 * The command that gives the same figures.
 * @param {Study} study @param {Pool} pool
 */
function poolCommand(study, {only, contribution, visits}) {
  const flags = Object.entries({...only, counter: null, contribution, visits});
  return studyCommand(study, ['noise', 'rank'],
    ...flags.flatMap(([flag, value]) =>
      (value || String(value) === '' ? [`--${flag}`, String(value)] : [])));
}
