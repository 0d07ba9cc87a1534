// SPDX-License-Identifier: BSD-3-Clause
// A replay's ranks over time, with the critical path drawn on them.

const LANES_HEIGHT = 512;
const LABELLED_PITCH = 14;

/** @param {Lanes} lanes */
function lanesNote({detail, ranksPerRow, grainSeconds}) {
  const grain = exactTime(grainSeconds, 3);
  const kept = {
    calls: 'Zoom in to see single calls.',
    states: `There are too many calls to keep each, and times are rounded to ${grain}.`,
    bins: `There are too many calls to keep each: a cell is the mean of ${grain}` +
      `${ranksPerRow > 1 ? ` and ${counted(ranksPerRow, 'rank')}` : ''}.`,
  }[detail];
  return `All is predicted. ${kept} Drag a box to zoom in time and ranks, or use the arrows, ` +
    'plus and minus.';
}

/** @param {LaneWindow} shown @returns {Cell[][]} */
function lanesCsv({lanes, rows, range}) {
  const isBinned = lanes.detail === 'bins';
  return [[...isBinned ? ['first_rank', 'last_rank'] : ['rank'], 'start_seconds', 'end_seconds',
    'state', ...isBinned ? ['share'] : ['call', 'peer', 'bytes']],
  ...d3.range(rows[0], rows[1] + 1).flatMap((/** @type {number} */ row) =>
    lanes.stretches(row, range).map(({start, end, state, share, call, peer = -1, bytes}) =>
      (isBinned ? [...ranksOfRow(lanes, row), start, end, LANE_STATES[state].key, share] :
        [row, start, end, LANE_STATES[state].key, call || null, peer < 0 ? null : peer,
          peer >= 0 && state === 1 ? bytes : null])))];
}

/** @param {Element} plot @param {LaneWindow} shown @param {any} x @param {any} y */
function labelLanes(plot, {lanes, rows, range}, x, y) {
  const [left, right] = x.range();
  const pitch = y(1) - y(0);
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2((pitch < LABELLED_PITCH ? 28 : 1) / pitch)));
  let gaps = '';
  for (let row = rows[0]; row <= rows[1]; row++) {
    if (row % stride === 0) {
      const rank = row * lanes.ranksPerRow;
      const text = 7 * `rank ${lanes.ranks}`.length < left - 6 ? `rank ${rank}` : String(rank);
      rowLabel(plot, text, left, Math.max(6, y(row + 0.5)));
    }
    if (pitch >= 6 && row > rows[0]) gaps += `M${left},${y(row)}H${right}`;
    for (const {start, end, call, state} of pitch < LABELLED_PITCH ? [] :
      lanes.stretches(row, range)) {
      if (!call || x(end) - x(start) < 7 * call.length + 8) continue;
      shape(plot, 'text', {x: x(start) + 4, y: y(row + 0.5), dy: '0.35em',
        style: `fill: ${state === 1 ? '#fff' : '#000'}; font-size: 11px`}, call);
    }
  }
  shape(plot, 'path', {'d': gaps, 'stroke': 'var(--paper)', 'stroke-width': pitch < 12 ? 1 : 2});
}

/**
 * @param {Float32Array[]} shares of each state, at each pixel @param {number[]} range
 * @param {[string, string][]} legend
 */
function activityChart(shares, range, legend) {
  const bottom = 72;
  const x = timeScale(range);
  const [left, right] = x.range();
  const pixels = d3.range(shares[0].length);
  const across = d3.scaleLinear([0, pixels.length], [left, right]);
  /** @param {number} pixel */
  const secondsAt = pixel => x.invert(across(pixel + 0.5));
  const csv = [['seconds', ...LANE_STATES.map(({key}) => `${key}_share`)],
    ...pixels.map((/** @type {number} */ i) =>
      [secondsAt(i), ...shares.map(share => Number(share[i].toFixed(4)))])];
  return figure({title: 'Share of these ranks in each state', height: bottom + AXIS_HEIGHT + 6, csv,
    legend}, outer => {
    const plot = shape(outer, 'g', {transform: 'translate(0,6)'});
    drawTimeAxis(plot, x, bottom);
    [0, 50, 100].forEach(percent =>
      rowLabel(plot, `${percent}%`, left, bottom * (1 - percent / 100)));
    const stacked = new Float32Array(pixels.length);
    for (let state = shares.length - 1; state >= 0; state--) {
      const d = d3.area().curve(d3.curveStep).x((/** @type {number} */ i) => across(i + 0.5))
        .y0((/** @type {number} */ i) => bottom * (1 - stacked[i]))
        .y1((/** @type {number} */ i) => bottom * (1 - stacked[i] - shares[state][i]))(pixels);
      if (shares[state].some(Boolean)) shape(plot, 'path', {d, fill: stateColour(state)});
      shares[state].forEach((share, i) => { stacked[i] += share; });
    }
    for (let at = left; at < right; at += 5) {
      const i = Math.floor(across.invert(at));
      const lines = LANE_STATES.flatMap(({title}, state) =>
        (shares[state][i] ? [`${title}: ${quantity('rank_share', shares[state][i])}`] : []));
      shape(plot, 'rect', {'x': at, 'width': 5, 'height': bottom, 'fill': 'transparent',
        'data-tip': [`At ${exactTime(secondsAt(i), 6)}`, ...lines].join('\n')});
    }
  });
}

/**
 * @param {LaneWindow} shown @param {PathStep[] | null} steps to draw on them
 * @param {(range: number[], rows: number[]) => void} zoom
 */
function laneCharts(shown, steps, zoom) {
  const {lanes, rows, range} = shown;
  const count = rows[1] - rows[0] + 1;
  const pitch = Math.min(28, LANES_HEIGHT / count);
  const height = pitch < 2 ? LANES_HEIGHT : count * Math.floor(pitch);
  const x = timeScale(range);
  const y = d3.scaleLinear([rows[0], rows[1] + 1], [0, height]);
  const [left, right] = x.range();
  const density = Math.min(2, Math.ceil(devicePixelRatio));
  const {href, shares} = laneRaster(shown, (right - left) * density, height * density,
    lanes.detail === 'calls' && pitch >= LABELLED_PITCH ? density : 0);
  /** @type {[string, string][]} */
  const states = LANE_STATES.map(({title}, state) => [title, stateColour(state)]);
  const legend = states.filter((_, state) => shares[state].some(Boolean));
  const chart = {title: 'Ranks over time', height: height + AXIS_HEIGHT, note: lanesNote(lanes),
    legend: legend.concat(steps ? [['critical path', 'var(--ink)']] : []),
    get csv() { return lanesCsv(shown); }};
  const box = {x: left, width: right - left, height};
  return [figure(chart, plot => {
    drawTimeAxis(plot, x, height);
    shape(plot, 'image',
      {...box, href, preserveAspectRatio: 'none', style: 'image-rendering: pixelated'});
    labelLanes(plot, shown, x, y);
    if (steps) drawPathOver(plot, steps, shown, x, y);
    const area = shape(plot, 'rect', {...box, 'class': 'lanes', 'fill': 'transparent',
      'stroke': 'var(--faint)', 'stroke-dasharray': '2 2', 'cursor': 'crosshair'});
    listenToLanes(plot, area, shown, x, y, zoom);
  }), activityChart(shares, range, legend)];
}

/** @param {any} timeline */
function drawRankTimeline(timeline) {
  const lanes = lanesOf(timeline);
  const steps = stepsOf(timeline.path);
  const lastRow = Math.ceil(lanes.ranks / lanes.ranksPerRow) - 1;
  /** @type {LaneWindow} */
  const shown = {lanes, rows: [0, lastRow], range: [], cursor: {row: 0, seconds: 0}};
  const [pathBox, ...fields] = [0, 1, 2].map(() => document.createElement('input'));
  /** @type {(range: number[]) => void} */
  let redraw = () => {};
  /** @param {number[]} range @param {number[]} rows */
  const show = (range, rows) => {
    if (rows[0] <= rows[1]) shown.rows = rows.map(row => Math.max(0, Math.min(row, lastRow)));
    redraw(range);
  };
  /** @type {typeof show} */
  const zoom = (range, rows) => {
    show(range, rows);
    /** @type {SVGElement} */ (charts.querySelector('svg')).focus({preventScroll: true});
  };
  filled(pathBox, {type: 'checkbox', checked: '', change: () => redraw(shown.range)}, []);
  const charts = zoomable([lanes.seconds], (range, showRange) => {
    [shown.range, redraw] = [range, showRange];
    fields.forEach((field, i) => { field.value = String(ranksOfRow(lanes, shown.rows[i])[i]); });
    return [...laneCharts(shown, pathBox.checked ? steps : null, zoom), pathChart(steps, range)];
  });
  const change = () =>
    show(shown.range, fields.map(field => Math.floor(field.valueAsNumber / lanes.ranksPerRow)));
  /** @type {Element} */ (charts.querySelector('.controls .faint')).replaceWith(
    ...fields.map((field, i) => html('label', {}, i ? 'to ' : 'Ranks ', filled(field,
      {type: 'number', name: i ? 'last' : 'first', min: 0, max: lanes.ranks - 1,
        step: 'any', change}, []))),
    html('button', {click: () => show(shown.range, [0, lastRow])}, 'All ranks'),
    html('label', {}, pathBox, ' Critical path'));
  return charts;
}

/**
 * The replay's own command if it made no other replays.
 * @param {Run} run
 */
function explainCommand({command}) {
  if (!command.startsWith('wattif replay ') || /--vary|(--machine|--placement).*\1/.test(command)) {
    return 'wattif replay WORKLOAD --machine MACHINE --set KEY=VALUE --explain';
  }
  return / --explain\b/.test(command) ? command : command.replace(/ replay /, '$&--explain ');
}

views.push({
  id: 'ranks',
  title: 'Timeline',
  applies: run => run.kind === 'replay',
  draw(run) {
    const {timeline, traffic} = run.attachments;
    if (!timeline) {
      return [advice('A timeline is kept for one replay at a time, with --explain. Run',
        explainCommand(run))];
    }
    return [
      traffic && traffic.job_count > 1 ? html('p', {},
        `Of ${traffic.job_count} jobs, these are the ranks of ${timeline.job}.`) : null,
      timeline.picoseconds ? drawRankTimeline(timeline) :
        html('p', {}, 'The job takes no time, so there is nothing to draw.'),
    ];
  },
});
