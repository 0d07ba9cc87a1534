// SPDX-License-Identifier: BSD-3-Clause
// Pointing at lanes, walking through them by keys, and dragging a box over them.

// In pixels. A drag across that strays a little keeps its ranks.
const LEAST_DRAG_ACROSS = 8;
const LEAST_DRAG_DOWN = 24;

/** @param {Stretch} stretch */
function describeStretch({state, call, peer = -1, bytes}) {
  const {title} = LANE_STATES[state];
  if (!call) return title;
  if (state > 1) return `${call}, ${title}: rank ${peer}`;
  return peer < 0 ? call : `${call}, ${quantity('bytes', Number(bytes))}, with rank ${peer}`;
}

/** @param {Lanes} lanes @param {number} row @param {Stretch[]} found at one moment */
function laneTip(lanes, row, found) {
  const [first, last] = ranksOfRow(lanes, row);
  const name = first === last ? `rank ${first}` : `ranks ${first} to ${last}`;
  if (!found.length) return `${name}\nended`;
  const lines = found.map(stretch => describeStretch(stretch) +
    (lanes.detail === 'bins' ? `: ${Math.round(100 * stretch.share)}%` : ''));
  return [name, ...lines,
    lanes.detail === 'calls' ? timesOf(found[0]) : `about ${timesOf(found[0], 5)}`].join('\n');
}

/**
 * Gives the function that moves the cursor, which gives what is then under it.
 * @param {Element} plot @param {LaneWindow} shown @param {any} x @param {any} y of a row's top
 */
function laneCursor(plot, {lanes, rows, range, cursor}, x, y) {
  const box = shape(plot, 'rect', {'fill': 'none', 'pointer-events': 'none'});
  /** @param {number} row @param {number} seconds @param {PointerEvent} [event] */
  return (row, seconds, event) => {
    cursor.row = Math.max(rows[0], Math.min(Math.floor(row), rows[1]));
    cursor.seconds = Math.max(range[0], Math.min(seconds, range[1] * (1 - 1e-14)));
    const justAfter = cursor.seconds * (1 + 1e-15) + 1e-18;
    const found = lanes.stretches(cursor.row, [cursor.seconds, justAfter]);
    const {start, end} = found[0] || {start: cursor.seconds, end: cursor.seconds};
    const tip = laneTip(lanes, cursor.row, found);
    filled(box, {'x': x(start), 'y': y(cursor.row), 'width': Math.max(1, x(end) - x(start)),
      'height': Math.max(1, y(1) - y(0)), 'data-tip': tip}, []);
    showTip(box, event);
    return {start, end};
  };
}

/**
 * @param {LaneWindow} shown @param {number} factor
 * @param {(range: number[], rows: number[]) => void} zoom
 */
function zoomAbout({lanes, range, rows, cursor}, factor, zoom) {
  const [from, to] = range.map(end => cursor.seconds + (end - cursor.seconds) * factor);
  if (to - from > 1 / PS_PER_SECOND) zoom([Math.max(0, from), Math.min(to, lanes.seconds)], rows);
}

/**
 * @param {Element} plot @param {Element} area @param {LaneWindow} shown @param {any} x
 * @param {any} y @param {(range: number[], rows: number[]) => void} zoom
 */
function listenToLanes(plot, area, shown, x, y, zoom) {
  const {range, rows, cursor} = shown;
  const move = laneCursor(plot, shown, x, y);
  const band = shape(plot, 'rect', {'fill': 'var(--ink)', 'fill-opacity': 0.2,
    'pointer-events': 'none'});
  /** @param {MouseEvent} event */
  const place = event => {
    const corner = area.getBoundingClientRect();
    return [x.range()[0] + event.clientX - corner.x, event.clientY - corner.y];
  };
  /** @type {number[] | null} */
  let pressed = null;
  /** @param {number[]} from @param {number[]} to */
  const boxOf = (from, to) => [x, y].map((scale, i) =>
    Math.abs(to[i] - from[i]) > (i ? LEAST_DRAG_DOWN : LEAST_DRAG_ACROSS) ?
      d3.extent([from[i], to[i]]) : scale.range());
  /** @param {PointerEvent} event */
  const point = event => {
    event.stopPropagation();
    const at = place(event);
    move(y.invert(at[1]), x.invert(at[0]), event);
    pressed = event.buttons ? pressed : null;
    const [[left, right], [top, bottom]] = pressed ? boxOf(pressed, at) : [[0, 0], [0, 0]];
    filled(band, {x: left, y: top, width: right - left, height: bottom - top}, []);
  };
  /** @param {MouseEvent} event */
  const mouseup = event => {
    if (!pressed) return;
    event.stopPropagation();
    const [across, down] = boxOf(pressed, place(event));
    pressed = null;
    if (String([across, down]) === String([x.range(), y.range()])) return;
    zoom(across.map(x.invert), [Math.floor(y.invert(down[0])), Math.ceil(y.invert(down[1])) - 1]);
  };
  filled(area, {pointermove: point, click: point, mouseup,
    mousedown: (/** @type {MouseEvent} */ event) => { pressed = place(event); }}, []);

  /** @param {KeyboardEvent} event */
  const keydown = event => {
    const {row, seconds} = cursor;
    const pixel = x.invert(x.range()[0] + 1) - range[0];
    const leap = Math.ceil((rows[1] - rows[0] + 1) / 10);
    /** @type {Record<string, () => void>} */
    const actions = {
      'ArrowRight': () => move(row, Math.max(move(row, seconds).end, seconds + pixel / 2) + 1e-13),
      'ArrowLeft': () => move(row, Math.min(move(row, seconds).start, seconds - pixel / 2) - 1e-13),
      'ArrowUp': () => move(row - 1, seconds),
      'ArrowDown': () => move(row + 1, seconds),
      'PageUp': () => move(row - leap, seconds),
      'PageDown': () => move(row + leap, seconds),
      'Home': () => move(row, range[0]),
      'End': () => move(row, range[1]),
      '+': () => zoomAbout(shown, 0.5, zoom),
      '-': () => zoomAbout(shown, 2, zoom),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    actions[event.key]();
  };
  filled(/** @type {Element} */ (plot.parentNode), {keydown}, []);
}
