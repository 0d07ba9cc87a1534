// SPDX-License-Identifier: BSD-3-Clause
// A drawing of a network, with each link coloured by its load. The switches' places come with it.

/** Ways 0 and 1 lead from and to a dot's nodes, and the others along a spoke or to a dot. */
const FIRST_WAY = 2;
/** A bent link bulges up or right, by half this share of its length. */
const BEND = 0.16;

/** @param {LinkMap} map @returns {Bundle[]} */
function bundlesOf(map) {
  const [ways, skips, links, bytes, busy] = ['way', 'skipped_dots', 'links', 'bytes',
    'busy_millionths'].map(key => unpacked(map.bundles[key]));
  let dot = 0;
  return ways.map((way, i) => {
    dot = (way === ways[i - 1] ? dot + 1 : 0) + skips[i];
    return {dot, way, links: links[i], bytes: bytes[i],
      busy: map.busiest[0].utilisation * busy[i] / 1e6};
  });
}

/** @param {Drawing} drawing @param {number} dot */
function dotName(drawing, dot) {
  const [, , name, switches] = drawing.dots[dot];
  return switches > 1 ? `${name} and ${d3.format(',')(switches - 1)} more` : name;
}

/** @param {Drawing} drawing @param {Bundle} bundle */
function endsOf(drawing, {dot, way}) {
  const name = dotName(drawing, dot);
  if (way < FIRST_WAY) return way ? [name, 'its nodes'] : ['its nodes', name];
  const far = way - FIRST_WAY;
  if (!drawing.spokes.length) return [name, far === dot ? 'each other' : dotName(drawing, far)];
  const axis = 'xyz'[far >> 1] || `dimension ${(far >> 1) + 1}`;
  return [name, `${far % 2 ? 'previous' : 'next'} in ${axis}`];
}

/** @param {Drawing} drawing @param {Bundle} bundle */
function bundleTip(drawing, bundle) {
  const {links, busy, bytes} = bundle;
  return `${endsOf(drawing, bundle).join(' → ')}\n` +
    (links > 1 ? `${counted(links, 'link')}: ` : '') +
    (busy ? `${links > 1 ? 'up to ' : ''}~${quantity('busy_share', busy)} busy, ` +
      `${quantity('bytes', bytes)}${links > 1 ? ' in all' : ''}` : 'idle');
}

/**
 * The bundles that share a mark: the two directions of a line, or all that a dot stands for.
 * The busiest come first.
 * @param {Drawing} drawing @param {Bundle[]} bundles
 */
function marksOf(drawing, bundles) {
  const marks = grouped(bundles, ({dot, way}) => {
    const far = way - FIRST_WAY;
    if (far >= 0 && drawing.spokes.length) return `spoke ${dot} ${far}`;
    return far < 0 || far === dot ? `dot ${dot}` : `line ${d3.extent([dot, far])}`;
  });
  drawing.dots.forEach((_, dot) => marks.has(`dot ${dot}`) || marks.set(`dot ${dot}`, []));
  return [...marks].map(([key, members]) => ({
    isDot: key.startsWith('dot'), dot: members.length ? members[0].dot : Number(key.slice(4)),
    members, busy: Math.max(0, ...members.map(bundle => bundle.busy)),
  })).sort((a, b) => b.busy - a.busy);
}

/** @param {Drawing} drawing @param {Bundle} bundle @param {number} zoom */
function linkPath(drawing, {dot, way}, zoom) {
  const [x, y] = drawing.dots[dot];
  const spoke = drawing.spokes[way - FIRST_WAY];
  const [farX, farY] = spoke ? [x + spoke[0], y + spoke[1]] : drawing.dots[way - FIRST_WAY];
  const bend = drawing.bends_links ? (farX - x || farY - y) > 0 ? BEND : -BEND : 0;
  const middle = [(x + farX) / 2 + bend * (farY - y), (y + farY) / 2 - bend * (farX - x)];
  const [from, via, to] = [[x, y], middle, [farX, farY]]
    .map(point => point.map(at => (at * zoom).toFixed(1)));
  return `M${from}Q${via} ${to}`;
}

/** @param {Drawing} drawing */
function leastGap({dots}) {
  let least = Infinity;
  dots.forEach(([x, y], i) => {
    for (let j = 0; j < i; j++) least = Math.min(least, Math.hypot(x - dots[j][0], y - dots[j][1]));
  });
  return least;
}

/** @param {Drawing} drawing @param {Bundle[]} bundles */
function drawingNote(drawing, bundles) {
  const merged = d3.max(drawing.dots.map(dot => dot[3]));
  const inDots = [bundles.some(bundle => bundle.way < FIRST_WAY) && 'to or from its nodes',
    !drawing.spokes.length && bundles.some(bundle => bundle.way - FIRST_WAY === bundle.dot) &&
      'within it'].filter(Boolean).join(', or ');
  return [
    merged > 1 ? `The machine is too large to draw whole: a dot is up to ${merged} switches, and ` +
      'a line shows the busiest of the links that it stands for.' : 'A dot is a switch.',
    inDots ? `A dot has the colour of the busiest link ${inDots}.` :
      'The links to nodes have no limit here, so they are left out.',
    drawing.spokes.length ? 'Each spoke is what leaves its dot in that direction; those at an ' +
      'edge wrap round.' : 'A line shows its busier direction.',
    drawing.spokes.length > 4 ? 'Slanting ones lead to other planes.' : '',
    'Idle links are grey. The arrow keys start at the busiest.',
  ].filter(Boolean).join(' ');
}

/** @param {LinkMap} map @param {any} scale */
function topologyChart(map, scale) {
  const {drawing} = map;
  const bundles = bundlesOf(map);
  const marks = marksOf(drawing, bundles);
  const margin = 24;
  const gap = leastGap(drawing);
  const bulge = drawing.bends_links ? BEND / 2 : 0;
  const [across, down] = [0, 1].map(i => drawing.size[i] + bulge * drawing.size[1 - i]);
  const zoom = Math.min((pageWidth() - 2 * margin) / across, 680 / down, 240 / Math.min(gap, 1e4));
  const radius = Math.max(1.5, Math.min((drawing.spokes.length ? 0.15 : 0.36) * gap * zoom, 8));
  const widest = drawing.spokes.length ? Math.max(1.5, 0.9 * radius) :
    Math.max(1, Math.min(5, 38 / Math.sqrt(marks.length)));
  /** @param {number} step */
  const thickness = step => widest * (0.35 + 0.65 * step / (HEAT_STEPS - 1));
  const csv = [['from', 'to', 'links', 'bytes', 'most_busy_share'], ...bundles.map(bundle =>
    [...endsOf(drawing, bundle), bundle.links, bundle.bytes, bundle.busy])];
  const height = HEAT_KEY_HEIGHT + down * zoom + 2 * margin - 8;
  return figure({title: 'Link load', height, csv, note: drawingNote(drawing, bundles)},
    (plot, width) => {
      drawHeatKey(plot, 'Predicted share of the time busy', 'busy_share', scale, 12,
        step => 3 + step);
      const corner = [(width - across * zoom) / 2, height - margin - drawing.size[1] * zoom];
      const area = shape(plot, 'g', {class: 'topology', transform: `translate(${corner})`});
      const [lines, dots] = [shape(area, 'g', {fill: 'none'}), shape(area, 'g', {})];
      const nodes = [...marks].reverse().map(({isDot, dot, members, busy}) => {
        const step = heatStep(scale, busy);
        const tip = members.map(bundle => bundleTip(drawing, bundle)).join('\n');
        if (!isDot) {
          return shape(lines, 'path', {'d': linkPath(drawing, members[0], zoom), 'data-tip': tip,
            'stroke': busy ? heat(step) : 'var(--idle)',
            'stroke-width': busy ? thickness(step) : Math.min(1, thickness(0))});
        }
        return shape(dots, 'circle', {'cx': drawing.dots[dot][0] * zoom, 'r': radius,
          'cy': drawing.dots[dot][1] * zoom, 'data-tip': tip || dotName(drawing, dot),
          'fill': busy ? heat(step) : members.length ? 'var(--idle)' : 'var(--paper)',
          'stroke': busy ? 'var(--paper)' : 'var(--faint)',
          'stroke-width': Math.min(radius / 4, 1)});
      });
      for (const [x, y, text] of drawing.captions) {
        shape(area, 'text', {'x': x * zoom, 'y': y * zoom, 'dy': '0.35em', 'text-anchor': 'middle',
          'class': width < 600 ? 'small' : null}, text);
      }
      nodes.forEach((node, i) => node.setAttribute('data-order', String(-i)));
    });
}
