// SPDX-License-Identifier: BSD-3-Clause
// How busy a replay's links were: where, how evenly, and which the most.

/** @type {Record<string, string>} */
const LINK_KINDS = {from_node: 'From nodes', to_node: 'To nodes', local: 'Between switches',
  global: 'Between groups'};

/** @param {LinkKind} kind @param {LinkKind[]} kinds */
function linkKindName(kind, kinds) {
  return kind.kind === 'local' && kinds.some(each => each.kind === 'global') ?
    'Within groups' : LINK_KINDS[kind.kind];
}

/** @param {LinkKind} kind */
function idleLinks(kind) {
  return kind.links - d3.sum(unpacked(kind.histogram));
}

/**
 * A histogram for each kind, on one axis.
 * @param {LinkKind[]} kinds @param {any} scale
 */
function evennessChart(kinds, scale) {
  const pitch = kinds.length > 2 ? 72 : 110;
  const rows = kinds.map(kind => {
    const counts = unpacked(kind.histogram);
    const step = scale.domain()[1] / counts.length;
    return {kind, name: linkKindName(kind, kinds), bins: counts
      .map((links, i) => ({links, low: i * step, high: (i + 1) * step})).filter(bin => bin.links)};
  });
  const csv = [['kind', 'least_busy_share', 'most_busy_share', 'links'],
    ...rows.flatMap(({kind, bins}) => [[kind.kind, 0, 0, idleLinks(kind)],
      ...bins.map(bin => [kind.kind, bin.low, bin.high, bin.links])])];
  const note = 'The predicted share of the time busy. Bars count links, and each row has its ' +
    'own scale. The grey bar is those that carried nothing.';
  const bottom = rows.length * pitch;
  return figure({title: 'How even the load is', height: bottom + AXIS_HEIGHT, csv, note},
    (plot, width) => {
      const x = scale.copy().range([32, width - 24]);
      drawXAxis(plot, x, 'busy_share', bottom);
      rows.forEach(({kind, name, bins}, row) => {
        const base = (row + 1) * pitch;
        const most = Math.max(idleLinks(kind), ...bins.map(bin => bin.links));
        /** @param {number[]} ends @param {number} links @param {string} fill @param {string} how */
        const bar = ([left, right], links, fill, how) => {
          const height = Math.max(2, (pitch - 24) * links / most);
          shape(plot, 'rect', {'x': left, 'y': base - height, 'width': right - left - 1, height,
            fill, 'data-tip': `${name}\n${counted(links, 'link')} ${how}`});
        };
        shape(plot, 'line', {x1: 0, x2: width - 24, y1: base, y2: base, stroke: 'var(--rule)'});
        shape(plot, 'text', {x: 0, y: base - pitch + 18}, name);
        if (idleLinks(kind)) bar([0, 20], idleLinks(kind), 'var(--idle)', 'idle');
        for (const {links, low, high} of bins) {
          bar([x(low), x(high)], links, heat(heatStep(scale, (low + high) / 2)),
            `busy for ~${quantity('busy_share', low)} to ${quantity('busy_share', high)}`);
        }
      });
    });
}

/** @param {number} share */
function busyCell(share) {
  return html('span', {class: 'predicted'}, `~${quantity('busy_share', share)}`);
}

/** @param {LinkKind[]} kinds */
function linkKindTable(kinds) {
  return table(['One-way links', 'Count', 'Idle', 'Data', 'Mean busy', 'Most busy'],
    kinds.map(kind => [linkKindName(kind, kinds), d3.format(',')(kind.links),
      d3.format(',')(idleLinks(kind)), quantity('bytes', kind.bytes),
      busyCell(kind.mean_busy_share), busyCell(kind.most_busy_share)]), 'lnnnnn');
}

/** @param {Run} run @returns {Child[]} */
function drawLinks(run) {
  /** @type {LinkMap | undefined} */
  const map = run.attachments.links;
  if (!map) return [replayAgainAdvice(run)];
  if (!map.busiest.length) {
    return [advice('No link of limited bandwidth carried anything. If the ranks share a node, ' +
      'spread them with', '--set node.ranks=1')];
  }
  const [first] = map.busiest;
  const scale = d3.scaleLinear([0, first.utilisation], [0, 1]);
  return [
    html('p', {}, `Network: ${factOf(run, 'network')}. The busiest link, ${first.from} → ` +
      `${first.to}, is predicted to be sending for ${quantity('busy_share', first.utilisation)} ` +
      `of the time.${run.tags.noise ? ' These are the loads with the first seed of noise.' : ''}`),
    topologyChart(map, scale),
    linkKindTable(map.kinds),
    evennessChart(map.kinds, scale),
    html('h2', {}, 'The busiest links'),
    table(['From', 'To', 'Busy', 'Data'], map.busiest.map(link => [link.from, link.to,
      busyCell(link.utilisation), quantity('bytes', link.bytes)]), 'llnn'),
  ];
}

views.push({id: 'links', title: 'Links', applies: run => run.kind === 'replay', draw: drawLinks});
