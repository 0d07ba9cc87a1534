// SPDX-License-Identifier: BSD-3-Clause
// A noise study: which counters stay put beside noise.

const VERDICT_COLOURS = new Map([['resilient', colour(2)], ['undecided', colour(-1)],
  ['sensitive', colour(5)]]);

/** @param {number | null} ratio */
function shiftText(ratio) {
  return ratio === null ? '–' : `${d3.format('+,.2f')(100 * (ratio - 1))}%`;
}

/** @param {Ranked} entry */
function shiftInterval({shift: {low, high}}) {
  return low === null ? '–' : `${shiftText(low)} to ${shiftText(high)}`;
}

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
  /** @param {string} verdict @param {string} one @param {string} several */
  const sentence = (verdict, one, several) => {
    const entries = withVerdict(study, verdict);
    return entries.length ?
      `${counterList(entries, most)} ${entries.length > 1 ? several : one}.` : '';
  };
  const within = `within ${quantity('_share', study.tolerance)} beside noise`;
  const moved = withVerdict(study, 'sensitive');
  return [
    sentence('resilient', `stays ${within}`, `stay ${within}`) ||
      `No counter is shown to stay ${within}.`,
    moved.length ? `Noise shifts ${counterList(moved, most)}.` : '',
    sentence('undecided', 'is undecided', 'are undecided'),
    sentence('too few runs', 'has too few runs', 'have too few runs'),
  ].filter(Boolean).join(' ');
}

/**
 * The axis is linear within the tolerance, and logarithmic beyond.
 * @param {Study} study
 */
function shiftChart(study) {
  const entries = study.ranking.slice(0, 2 * MOST_ROWS);
  const tolerance = 100 * study.tolerance;
  /** @param {Ranked} entry */
  const percents = ({shift}) => [shift.low, shift.ratio, shift.high]
    .flatMap(ratio => (ratio === null ? [] : [100 * (ratio - 1)]));
  const [low, high] = d3.extent([-3 * tolerance, 3 * tolerance, ...entries.flatMap(percents)]);
  const bottom = entries.length * ROW_HEIGHT;
  const csv = [['counter', 'verdict', 'ratio', 'low', 'high', ...NORC_FIGURES, 'source'],
    ...study.ranking.map(entry => [entry.counter, entry.verdict, entry.shift.ratio, entry.shift.low,
      entry.shift.high, ...NORC_FIGURES.map(name => entry[name]),
      counterSource(study, entry.counter)])];
  const note = `${study.estimated.length ? 'Dashed marks are estimates. ' : ''}Noisy over quiet ` +
    `runs with the 95% interval${study.cell_count > 1 ? ', in each counter’s worst cell' : ''}. ` +
    'The band is the tolerance; beyond it the axis is logarithmic.' +
    (entries.length < study.ranking.length ? ` The first ${entries.length} counters.` : '');
  return figure({title: 'Shift under noise', height: bottom + AXIS_HEIGHT, csv, note,
    legend: [...VERDICT_COLOURS]}, (plot, width) => {
    const left = labelWidth(entries.map(entry => entry.counter), width);
    const x = d3.scaleSymlog([Math.max(low, -1e3), Math.min(high, 1e6)], [left + 14, width - 30])
      .constant(tolerance).clamp(true);
    const ticks = [0];
    for (const tick of [100, 10, 1, 1e3, 1e4, 1e5].flatMap(size => [size, -size])) {
      if (tick >= low && tick <= high && ticks.every(other => Math.abs(x(other) - x(tick)) > 48)) {
        ticks.push(tick);
      }
    }
    shape(plot, 'rect', {'x': x(-tolerance), 'width': x(tolerance) - x(-tolerance),
      'height': bottom, 'fill': colour(2), 'fill-opacity': 0.13});
    drawXAxis(plot, x, '', bottom, d3.axisBottom(x).tickValues(ticks)
      .tickFormat((/** @type {number} */ tick) => (tick ? `${d3.format('+,')(tick)}%` : '0')));
    entries.forEach((entry, i) => {
      const y = (i + 0.5) * ROW_HEIGHT;
      const fill = VERDICT_COLOURS.get(entry.verdict) || colour(3);
      const [from, to] = d3.extent(percents(entry).map(x));
      rowLabel(plot, entry.counter, left, y);
      if (entry.shift.ratio !== null) {
        shape(plot, 'line', {'x1': from, 'x2': to, 'y1': y, 'y2': y, 'stroke': fill,
          'stroke-width': 2.5});
        shape(plot, 'circle', {cx: x(100 * (entry.shift.ratio - 1)), cy: y, r: 5,
          ...paint(fill, counterSource(study, entry.counter))});
      }
      if (entry.shift.ratio === null || !VERDICT_COLOURS.has(entry.verdict)) {
        const isLeft = from > (left + width) / 2;
        shape(plot, 'text', {'x': isLeft ? from - 10 : (to || x(tolerance)) + 10, y, 'dy': '0.35em',
          'text-anchor': isLeft ? 'end' : null, 'style': 'fill: var(--faint)'}, entry.verdict);
      }
      shape(plot, 'rect', {'x': left, 'y': i * ROW_HEIGHT, 'width': width - left - 1,
        'height': ROW_HEIGHT, 'fill': 'transparent',
        'data-tip': `${entry.counter}: ${entry.verdict}\n${shiftText(entry.shift.ratio)} ` +
          `(${shiftInterval(entry)})${study.cell_count > 1 ? `\nin ${entry.cell}` : ''}`});
    });
  });
}

/** @param {Study} study */
function rankingTable(study) {
  /** @param {number | null} share */
  const scatter = share => (share === null ? '–' : `${(100 * share).toFixed(2)}%`);
  return table(['Counter', 'Verdict', 'Shift', '95% interval', 'Scatter', 'In noise',
    ...NORC_FIGURES.map(titleOf), 'Remark'], study.ranking.map(entry => [
    html(entry.recommended ? 'b' : 'span', {}, entry.counter), entry.verdict,
    (study.estimated.includes(entry.counter) ? '~' : '') + shiftText(entry.shift.ratio),
    shiftInterval(entry), scatter(entry.scatter.quiet), scatter(entry.scatter.noisy),
    ...NORC_FIGURES.map((name, i) =>
      (!i && entry.norc.makes_cutoff ? '*' : '') + norcText(name, entry[name])),
    entry.remark,
  ]), 'llnnnnnnnp');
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
    study.older_studies ? advice('This page has only the newest studies, and leaves out ' +
      `${study.older_studies}. For another, run`, 'wattif report NAME') : null,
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
    const recommended = study.ranking.filter(entry => entry.recommended);
    // One run is its own mean, which would pass for no scatter.
    const hasScatter = study.ranking.some(({scatter}) =>
      scatter.quiet !== null && scatter.noisy !== null) ||
      Math.min(study.runs.quiet, study.runs.noisy) > study.cell_count;
    return [
      html('p', {}, verdictWords(study, 8), ' ', html('b', {}, recommended.length ?
        `Recommended: ${counterList(recommended, 8)}.` : 'No counter can be recommended.')),
      html('p', {class: 'faint'}, `${d3.format(',')(study.runs.quiet)} quiet and ` +
        `${counted(study.runs.noisy, 'noisy run')} in ${counted(study.cell_count, 'cell')}. ` +
        'A cell is one program, system, set of resources and set of parameters.'),
      ...studyAdvice(study), shiftChart(study), rankingTable(study),
      html('p', {class: 'faint'}, 'Scatter is the coefficient of variation of quiet runs, and ' +
        'then of noisy ones. The next three figures are NORC’s, and * marks those that make its ' +
        'cut-off.'),
      ...(hasScatter ? studyExplorer(study, choices) : []), ...studyCuts(study),
    ];
  },
});
