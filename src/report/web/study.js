// SPDX-License-Identifier: BSD-3-Clause
// A noise study: which counters stay put beside noise.

/** @param {Ranked[]} entries @param {number} most */
function counterList(entries, most) {
  const names = entries.slice(0, most).map(entry => entry.counter);
  if (entries.length > most) names.push(`${entries.length - most} more`);
  return names.join(', ').replace(/, (?!.*, )/, ' and ');
}

/** @param {Study} study @param {string} verdict */
function withVerdict(study, verdict) {
  return study.ranking.filter(entry => entry.verdict === verdict);
}

/** @param {Study} study @param {number} most names in a list */
function verdictWords(study, most) {
  if (!study.ranking) return 'No run beside noise has ended well yet.';
  /** @param {string} start @param {string} verdict */
  const sentence = (start, verdict) => {
    const entries = withVerdict(study, verdict);
    return entries.length ? `${start} ${counterList(entries, most)}.` : '';
  };
  const steady = withVerdict(study, 'resilient');
  return [
    (steady.length ? `${counterList(steady, most)} stay${steady.length > 1 ? '' : 's'}` :
      'No counter is shown to stay') +
      ` within ${quantity('_share', study.tolerance)} beside noise.`,
    sentence('Noise shifts', 'sensitive'),
    sentence('More runs would decide', 'undecided'),
    sentence('There are too few runs to judge', 'too few runs'),
  ].filter(Boolean).join(' ');
}

/** @param {Study} study */
function studyRemarks(study) {
  const remarks = grouped(study.ranking.filter(entry => entry.remark), entry => entry.remark);
  return [...remarks].map(([remark, entries]) =>
    html('p', {}, `${counterList(entries, Infinity)}: ${remark}.`));
}

/** @param {Study} study */
function recommendation(study) {
  const best = study.ranking.filter(entry => entry.recommended);
  if (!best.length) return 'No counter can be recommended.';
  const isUntested = best.every(entry => entry.growth === 'untested');
  return `Recommended: ${counterList(best, 8)}` +
    (isUntested ? ', though growth with the problem size is untested.' : '.');
}

/** @param {Study} study @returns {Child[]} */
function studyAdvice(study) {
  const isShort = withVerdict(study, 'too few runs').length > 0;
  return [
    study.missing_runs ? advice(`It lacks ${counted(study.missing_runs, 'planned run')}: ` +
      'unfinished, failed, or not chosen for this report. See', studyCommand(study, ['status'])) :
      null,
    isShort ? advice('A verdict takes at least two quiet and two noisy runs in each cell, as from',
      'wattif noise study --repeat 10 -- PROGRAM') : null,
    ...study.warnings.map(warning => html('p', {class: 'advice'}, `Warning: ${warning}`)),
  ];
}

/** @param {Study} study @returns {Child[]} */
function studyCuts(study) {
  const {steps, cells, patterns} = study.tallies.left_out;
  const cuts = [steps && 'has fewer thresholds', cells && 'pools all cells',
    patterns && 'pools all patterns'].filter(Boolean);
  return [
    cuts.length ? advice(`To stay small, this page ${cuts.join(' and ')}. For more, see`,
      'wattif noise rank --help') : null,
    study.left_out ? advice('This page has only the newest studies, and leaves out ' +
      `${study.left_out}. For another, run`, 'wattif report NAME') : null,
  ];
}

topicViews.push({
  kind: 'study',
  title: 'Noise study',
  describe: study => verdictWords(study, 3),
  /** @param {Study} study */
  draw(study, _, choices) {
    if (!study.ranking || !study.ranking.length) {
      return [advice('No run beside noise has ended well among those chosen. See',
        studyCommand(study, ['status']))];
    }
    // One run is its own mean, which would pass for no scatter.
    const hasScatter = study.ranking.some(({scatter}) =>
      scatter.quiet !== null && scatter.noisy !== null) ||
      Math.min(study.runs.quiet, study.runs.noisy) > study.cell_count;
    return [
      html('p', {}, verdictWords(study, 8)), html('p', {}, html('b', {}, recommendation(study))),
      html('p', {class: 'faint'}, `${d3.format(',')(study.runs.quiet)} quiet and ` +
        `${counted(study.runs.noisy, 'noisy run')} in ${counted(study.cell_count, 'cell')}. ` +
        'A cell is one program, system, set of resources and set of parameters.'),
      ...studyAdvice(study), shiftChart(study), rankingTable(study),
      html('p', {class: 'faint'}, 'Scatter is the coefficient of variation of quiet runs, and ' +
        'then of noisy ones. The next three figures are NORC’s, and * marks those that make its ' +
        'cut-off.'), ...studyRemarks(study),
      ...(hasScatter ? studyExplorer(study, choices) : []), ...studyCuts(study),
    ];
  },
});
