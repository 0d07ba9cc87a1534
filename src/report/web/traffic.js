// SPDX-License-Identifier: BSD-3-Clause
// Who sends how much to whom in a replay: a matrix for each job.

const MOST_MATRICES = 4;
const LISTED_PAIRS = 8;

/** @param {JobTraffic} job */
function blocksOf(job) {
  return Math.ceil(job.ranks / job.block_ranks);
}

/** @param {JobTraffic} job @param {number} block its first and last */
function ranksIn(job, block) {
  return ranksOfRow({ranks: job.ranks, ranksPerRow: job.block_ranks}, block);
}

/** @param {JobTraffic} job @param {Pair} pair */
function pairText(job, pair) {
  return [pair.from, pair.to].map(block => ranksIn(job, block))
    .map(([first, last]) => first < last ? `ranks ${first}–${last}` : `rank ${first}`).join(' → ');
}

/**
 * Those that sent anything, by sender and then receiver.
 * @param {JobTraffic} job @returns {Pair[]}
 */
function pairsOf(job) {
  const blocks = blocksOf(job);
  return unpacked(job.diagonal_bytes)
    .map((bytes, i) => ({from: i % blocks, to: (i + Math.floor(i / blocks)) % blocks, bytes}))
    .filter(pair => pair.bytes > 0).sort((a, b) => a.from - b.from || a.to - b.to);
}

/**
 * One frame goes to the cell under the pointer, or where the arrow keys take it.
 * @param {Element} area at the matrix's corner @param {number} blocks @param {number} pitch
 * @param {(from: number, to: number) => string} tipOf
 */
function addCellCursor(area, blocks, pitch, tipOf) {
  const svg = /** @type {Element} */ (area.closest('svg'));
  const frame = shape(area, 'rect', {'width': blocks * pitch, 'height': blocks * pitch,
    'fill': 'none', 'stroke': 'var(--faint)', 'stroke-dasharray': '2 2'});
  const cursor = shape(area, 'rect', {width: pitch, height: pitch, fill: 'none'});
  let cell = [0, 0];
  /** @param {Event} event @param {number[]} wanted @param {{x: number, y: number}} [at] */
  const go = (event, wanted, at) => {
    event.stopImmediatePropagation();
    cell = wanted.map(block => Math.max(0, Math.min(block, blocks - 1)));
    showTip(filled(cursor,
      {'x': cell[1] * pitch, 'y': cell[0] * pitch, 'data-tip': tipOf(cell[0], cell[1])}, []), at);
  };
  /** @param {PointerEvent} event */
  const point = event => {
    const corner = frame.getBoundingClientRect();
    const wanted = [event.y - corner.y, event.x - corner.x].map(at => Math.floor(at / pitch));
    if (wanted.every(block => block >= 0 && block < blocks)) go(event, wanted, event);
  };
  /** @param {KeyboardEvent} event */
  const keydown = event => {
    const [from, to] = cell;
    const wanted = {ArrowRight: [from, to + 1], ArrowLeft: [from, to - 1],
      ArrowDown: [from + 1, to], ArrowUp: [from - 1, to], Home: [0, 0],
      End: [blocks, blocks]}[event.key];
    if (!wanted) return;
    event.preventDefault();
    go(event, wanted);
  };
  filled(svg, {pointermove: point, click: point, keydown}, []);
}

/** @param {Element} area @param {JobTraffic} job @param {number} pitch */
function drawRankAxes(area, job, pitch) {
  const side = blocksOf(job) * pitch;
  const scale = d3.scaleLinear([-0.5, blocksOf(job) * job.block_ranks - 0.5], [0, side]);
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(job.ranks * 64 / side)));
  for (const axis of [d3.axisTop(scale), d3.axisLeft(scale)]) {
    d3.select(shape(area, 'g', {})).call(axis.tickValues(d3.range(0, job.ranks, step))
      .tickFormat(d3.format('d')).tickSize(4).tickSizeOuter(0));
  }
  shape(area, 'text', {'x': side / 2, 'y': -24, 'text-anchor': 'middle'}, 'Receiving rank');
  shape(area, 'text', {'x': -side / 2, 'y': 12 - rankMargin(job), 'transform': 'rotate(-90)',
    'text-anchor': 'middle'}, 'Sending rank');
}

/** @param {JobTraffic} job */
function rankMargin(job) {
  return 28 + 7 * String(job.ranks).length;
}

/** @param {string} title @param {JobTraffic} job @param {Pair[]} pairs */
function matrixChart(title, job, pairs) {
  const blocks = blocksOf(job);
  const [left, top] = [rankMargin(job), HEAT_KEY_HEIGHT + 36];
  const room = Math.min(pageWidth() - left - 8, 640) / blocks;
  const pitch = room >= 4 ? Math.min(Math.floor(room), 48) : room;
  const [least, most] = d3.extent(pairs, (/** @type {Pair} */ pair) => pair.bytes);
  const isLog = most > 30 * least;
  const scale = isLog ? d3.scaleLog([least, most], [0, 1]) : d3.scaleLinear([0, most], [0, 1]);
  const csv = [['first_sender', 'last_sender', 'first_receiver', 'last_receiver', 'bytes'],
    ...pairs.map(pair => [...ranksIn(job, pair.from), ...ranksIn(job, pair.to), pair.bytes])];
  const note = 'Replayed messages, with those that collectives become. Blank cells sent nothing.' +
    (job.block_ranks > 1 ? ` A cell adds up ${counted(job.block_ranks, 'sender')} and as many ` +
      'receivers.' : '');
  const bytesAt = new Map(pairs.map(pair => [pair.from * blocks + pair.to, pair.bytes]));
  return figure({title, height: top + blocks * pitch + 4, csv, note}, plot => {
    drawHeatKey(plot, `Bytes sent${isLog ? ', on a log scale' : ''}`, 'bytes', scale, left);
    const area = shape(plot, 'g', {transform: `translate(${left},${top})`});
    drawRankAxes(area, job, pitch);
    const size = pitch >= 8 ? pitch - 1 : pitch;
    for (const [step, cells] of grouped(pairs, pair => String(heatStep(scale, pair.bytes)))) {
      shape(area, 'path', {'fill': heat(Number(step)), 'shape-rendering': 'crispEdges',
        'd': cells.map(({from, to}) =>
          `M${to * pitch},${from * pitch}h${size}v${size}h${-size}z`).join('')});
    }
    addCellCursor(area, blocks, pitch, (from, to) => {
      const bytes = bytesAt.get(from * blocks + to) || 0;
      return `${pairText(job, {from, to, bytes})}\n` +
        (bytes ? marked('bytes', {value: bytes, source: 'predicted'}) : 'nothing');
    });
  });
}

/** @param {string} title @param {JobTraffic} job @returns {Child[]} */
function drawJobTraffic(title, job) {
  const pairs = pairsOf(job);
  if (!pairs.length) {
    return [advice(`The ranks of ${job.name} send each other no data. For a matrix, try`,
      'wattif replay halo3d:ranks=512 --machine torus')];
  }
  const sizes = pairs.map(pair => pair.bytes);
  const partners = d3.max([...grouped(pairs, pair => String(pair.from)).values()]
    .map(row => row.length));
  const unit = job.block_ranks > 1 ? 'block' : 'rank';
  const heaviest = [...pairs].sort((a, b) => b.bytes - a.bytes).slice(0, LISTED_PAIRS);
  const isEven = d3.min(sizes) === d3.max(sizes);
  return [
    html('p', {}, `${quantity('bytes', d3.sum(sizes))} is sent among ` +
      `${counted(job.ranks, 'rank')}. A ${unit} sends to at most ` +
      `${counted(partners, unit)}${isEven ? `, ${quantity('bytes', sizes[0])} to each` : ''}.`),
    matrixChart(title, job, pairs),
    heaviest.every(pair => pair.bytes > 0.95 * heaviest[0].bytes) ? null :
      barChart(`${title}: the heaviest pairs`, 'bytes',
        heaviest.map(pair => [pairText(job, pair), {value: pair.bytes, source: 'predicted'}])),
  ];
}

/** @param {Run} run @returns {Child[]} */
function drawTraffic(run) {
  /** @type {{job_count: number, jobs: JobTraffic[]} | undefined} */
  const traffic = run.attachments.traffic;
  if (!traffic) return [replayAgainAdvice(run)];
  const {jobs, job_count: count} = traffic;
  if (count === 1) return drawJobTraffic('Traffic matrix', jobs[0]);
  const names = jobs.map((job, j) => `${j}: ${job.name}`);
  /** @param {number} j */
  const draw = j => drawJobTraffic(`Traffic of job ${j}`, jobs[j]);
  return [
    html('p', {class: 'faint'}, `${counted(count, 'job')} share the network, and send nothing to ` +
      `each other.${jobs.length < count ? ` These are the first ${jobs.length}.` : ''}`),
    ...count > MOST_MATRICES ? [chooser('Job', names, name => draw(names.indexOf(name)))] :
      jobs.flatMap((_, j) => [html('h2', {}, `Job ${names[j]}`), ...draw(j)]),
  ];
}

views.push({id: 'traffic', title: 'Traffic', applies: run => run.kind === 'replay',
  draw: drawTraffic});
