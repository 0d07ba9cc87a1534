// SPDX-License-Identifier: BSD-3-Clause
// Why a replay takes as long as it does, who waits for whom, and what would help.

// In the order of the path's parts, so that neighbours differ clearly.
const PATH_COLOURS = [0, 1, 2, 5, 3, 6, -1];

const BLAMED_KINDS = [['ranks', 'Late ranks'], ['regions', 'Late from regions'],
  ['calls', 'Calls that waited']];

/** @type {[string, string, string][]} */
const EFFICIENCY_ROWS = [
  ['load_balance', 'load balance', 'the ranks\' mean computation to the largest'],
  ['serialisation', 'serialisation', 'the largest computation to the time on an ideal network'],
  ['transfer', 'transfer', 'the time on an ideal network to the predicted time'],
  ['parallel', 'parallel efficiency', 'the product of those three'],
];

/** @param {Explanation} explanation @returns {Child[]} */
function drawCriticalPath({critical_path: path, causes, words}) {
  const parts = path.map((part, i) => ({...part, fill: colour(PATH_COLOURS[i])}))
    .filter(part => part.seconds);
  const total = d3.sum(parts.map(part => part.seconds));
  return parts.length ? [
    splitBars('The critical path', parts.map(part => [words[part.name], part.fill]),
      [{label: 'path', parts: parts.map(part => foreseen(part.seconds))}],
      'The path is the chain of work and messages that ends when the last rank does. The table ' +
      'sets imbalance and serialisation apart from its computation.'),
    table(['Cause', 'Time', 'Share'],
      [...causes].sort((a, b) => b.seconds - a.seconds).map(({name, seconds}) =>
        [words[name], `~${quantity('seconds', seconds)}`,
          d3.format('.1%')(seconds / total)]), 'lnn'),
  ] : [];
}

/** @param {Blamed} blamed */
function blamedName({rank, name}) {
  if (rank !== undefined) return `rank ${rank}`;
  return name === null ? '(no region)' : String(name);
}

/** @param {Waiting} waiting @param {number} ranks @returns {Child[]} */
function drawBlamed(waiting, ranks) {
  return BLAMED_KINDS.map(([key, title]) => {
    const list = waiting[/** @type {'ranks' | 'regions' | 'calls'} */ (key)];
    if (list.every(blamed => blamed.name === null)) {
      return html('p', {class: 'faint'}, 'No region is to blame: the late ranks computed in ' +
        'none. Mark the program\'s phases with wattif_region_begin and wattif_region_end, ' +
        'or with Score-P, and trace it again.');
    }
    const share = d3.sum(list.map(blamed => blamed.seconds)) / waiting.seconds;
    const chart = barChart(title, 'seconds',
      list.map(blamed => [blamedName(blamed), foreseen(blamed.seconds / ranks)]));
    return filled(chart, {}, [share > 0.9995 ? null : html('p', {class: 'faint'},
      `These ${list.length} have ${quantity('part_share', share)} of it.`)]);
  });
}

/** @param {Explanation} explanation @returns {Child[]} */
function drawWaiting({waiting, ranks, words}) {
  const causes = Object.entries(waiting).sort((a, b) => b[1].seconds - a[1].seconds);
  const felt = new Map(causes.filter(([, {seconds}]) => seconds > 0)
    .map(([key, each]) => [words[key], each]));
  return [html('h2', {}, 'Waiting'), ...felt.size ? [
    barChart('Waiting of a mean rank, by cause', 'seconds',
      causes.map(([key, {seconds}]) => [words[key], foreseen(seconds / ranks)])),
    chooser('Blame for', [...felt.keys()],
      cause => drawBlamed(/** @type {Waiting} */ (felt.get(cause)), ranks)),
    html('p', {class: 'faint'},
      'The times are a mean rank\'s waiting. ' +
      'A rank that is late because it waited for another is blamed all the same.'),
  ] : [html('p', {}, 'No rank waits for a late one.')]];
}

/** @param {Explanation} explanation @returns {Child[]} */
function drawEfficiencies({efficiency, busiest_rank: busiest}) {
  const known = EFFICIENCY_ROWS.filter(([key]) => efficiency[key] !== null);
  return [html('h2', {}, 'Efficiency'), ...known.length ? [
    table(['Efficiency', 'Predicted', 'Ratio of'], known.map(([key, name, meaning]) =>
      [name, html('span', {class: 'gauge', style: `--share: ${100 * Number(efficiency[key])}%`},
        d3.format('.1%')(efficiency[key])), meaning]), 'lnp'),
    html('p', {class: 'faint'},
      `As the POP centre of excellence defines them. Rank ${busiest} computes most.`),
  ] : [html('p', {}, 'A job that does not compute has none.')]];
}

/** @param {Explanation} explanation */
function remedyChart({remedies, picoseconds}) {
  const base = picoseconds / 1e12;
  const rows = [{change: 'as it is', predicted_seconds: base}, ...remedies];
  // A phone has no room beside the bars, so their names stand above them.
  const pitch = 38;
  const bottom = rows.length * pitch + 4;
  const csv = [['change', 'predicted_seconds'], ...rows.map(r => [r.change, r.predicted_seconds])];
  const note = 'Each is a replay with that one change. The line is the time as it is.';
  return figure({title: 'What would help', height: bottom + AXIS_HEIGHT, csv, note},
    (plot, width) => {
      const most = d3.max(rows.map(row => row.predicted_seconds)) || 1;
      const x = d3.scaleLinear([0, most], [12, width - 24]);
      drawXAxis(plot, x, 'seconds', bottom);
      shape(plot, 'path', {d: `M${x(base)},16V${bottom}`, stroke: 'var(--faint)'});
      rows.forEach(({change, predicted_seconds: seconds}, i) => {
        const fill =
          colour(Math.abs(seconds - base) <= 0.0005 * base ? -1 : seconds > base ? 5 : 2);
        shape(plot, 'text', {x: x(0) + 2, y: i * pitch + 14},
          `${change}: ~${quantity('seconds', seconds)}` +
          (i ? ` (${percentFrom(seconds, base)})` : ''));
        shape(plot, 'rect', {'x': x(0), 'y': i * pitch + 20, 'width': x(seconds) - x(0),
          'height': 14, ...paint(fill, 'predicted'), 'fill-opacity': 0.35,
          'data-tip': `${change}\n${marked('seconds', foreseen(seconds))}` +
            (i ? `\n${relativeWords(seconds, base)} now` : '')});
      });
    });
}

views.push({
  id: 'explanation',
  title: 'Explanation',
  applies: run => run.kind === 'replay',
  conclude: ({attachments: {explanation}}) =>
    explanation && Array.isArray(explanation.summary) ?
      explanation.summary.slice(0, 2).join(' ') : '',
  draw(run) {
    /** @type {Explanation | undefined} */
    const explanation = run.attachments.explanation;
    if (!explanation) {
      return [advice('This replay has no explanation. To see where its time goes and what would ' +
        'help, run', explainCommand(run))];
    }
    const {traffic} = run.attachments;
    return [
      traffic && traffic.job_count > 1 ?
        html('p', {class: 'faint'}, `This is the slowest of ${traffic.job_count} jobs.`) : null,
      ...explanation.summary.map((text, i) => html('p', {}, i ? text : html('b', {}, text))),
      ...drawCriticalPath(explanation),
      remedyChart(explanation),
      ...drawEfficiencies(explanation),
      ...drawWaiting(explanation),
    ];
  },
});
