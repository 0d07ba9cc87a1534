// SPDX-License-Identifier: BSD-3-Clause
// Reads a replay's attachment `timeline`, which docs/explain.md describes.

/** The colours are the same on light and dark paper, since a raster cannot follow the style. */
const LANE_STATES = [
  {key: 'computing', title: 'computing', rgba: [110, 165, 210, 0.36]},
  {key: 'mpi', title: 'in MPI', rgba: [0, 114, 178, 1]},
  {key: 'late_sender', title: 'waiting for a late sender', rgba: [240, 165, 20, 1]},
  {key: 'late_receiver', title: 'waiting for a late receiver', rgba: [0, 158, 115, 1]},
  {key: 'collective', title: 'waiting in a collective', rgba: [204, 121, 167, 1]},
];
const STATE_CODES = 8;
const PS_PER_SECOND = 1e12;

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** @param {any} log @param {number} ranks @returns {Stretch[][]} */
function loggedRows(log, ranks) {
  const bytes = fromBase64(log.intervals);
  const calls = new Map(log.calls);
  const ticks = new Float64Array(ranks);
  /** @type {Stretch[][]} */
  const rows = Array.from(ticks, () => []);
  let at = 0;
  const next = () => {
    let number = 0;
    let weight = 1;
    for (; bytes[at] >= 128; weight *= 128) number += weight * (bytes[at++] - 128);
    return number + weight * bytes[at++];
  };
  /** @param {number} rank */
  const clock = rank => ticks[rank] * log.tick_picoseconds / PS_PER_SECOND;
  while (at < bytes.length) {
    const rank = next();
    const state = bytes[at] % STATE_CODES;
    const start = clock(rank);
    ticks[rank] += Math.floor(next() / STATE_CODES);
    const stretch = {start, end: clock(rank), state, share: 1};
    rows[rank].push(log.detail === 'calls' && state > 0 ?
      {...stretch, call: calls.get(next()), peer: next() - 1, bytes: next()} : stretch);
  }
  return rows;
}

/** @param {{start: number, end: number}[]} stretches @param {number[]} range */
function within(stretches, [from, to]) {
  return [d3.bisector((/** @type {Stretch} */ each) => each.end).right(stretches, from),
    d3.bisector((/** @type {Stretch} */ each) => each.start).left(stretches, to)];
}

/** @param {any} timeline @returns {Lanes} */
function lanesOf({lanes, ranks, picoseconds}) {
  const seconds = picoseconds / PS_PER_SECOND;
  if (lanes.detail !== 'bins') {
    const rows = loggedRows(lanes, ranks);
    return {detail: lanes.detail, ranks, seconds, ranksPerRow: 1,
      grainSeconds: lanes.tick_picoseconds / PS_PER_SECOND,
      stretches: (row, range) => rows[row].slice(...within(rows[row], range))};
  }
  /** @type {Uint8Array[]} */
  const shares = lanes.shares.map((/** @type {string?} */ text) => fromBase64(text || ''));
  const width = seconds / lanes.columns;
  return {detail: 'bins', ranks, seconds, ranksPerRow: lanes.ranks_per_row, grainSeconds: width,
    stretches(row, [from, to]) {
      const found = [];
      const last = Math.min(to / width, lanes.columns);
      for (let column = Math.max(0, Math.floor(from / width)); column < last; column++) {
        for (let state = 0; state < shares.length; state++) {
          const share = shares[state][row * lanes.columns + column] / 255;
          if (share) found.push({start: column * width, end: (column + 1) * width, state, share});
        }
      }
      return found;
    }};
}

/** @param {any[][]} path @returns {PathStep[]} */
function stepsOf(path) {
  let ps = 0;
  return path.map(([rank, messages, isMerged, ...parts], i) => {
    const start = ps / PS_PER_SECOND;
    ps += d3.sum(parts);
    return {from: path[Math.max(0, i - 1)][0], rank, start, end: ps / PS_PER_SECOND, messages,
      isMerged, parts: parts.map(part => part / PS_PER_SECOND)};
  });
}

/**
 * Its first and last.
 * @param {{ranks: number, ranksPerRow: number}} rows @param {number} row
 */
function ranksOfRow({ranks, ranksPerRow}, row) {
  return [row * ranksPerRow, Math.min((row + 1) * ranksPerRow, ranks) - 1];
}

/** @param {number} seconds @param {number} digits */
function exactTime(seconds, digits = 9) {
  return seconds >= 1 ? `${d3.format(`.${digits}~r`)(seconds)} s` :
    `${d3.format(`.${digits}~s`)(seconds).replace(/[^\d]?$/, ' $&')}s`;
}

/** @param {{start: number, end: number}} stretch @param {number} digits */
function timesOf({start, end}, digits = 9) {
  const length = Math.round((end - start) * PS_PER_SECOND) / PS_PER_SECOND;
  return `${exactTime(length, digits - 2)}, from ${exactTime(start, digits)}`;
}

/**
 * With as many digits as tell the ticks apart, however far it is zoomed.
 * @param {Element} plot @param {any} x @param {number} bottom
 */
function drawTimeAxis(plot, x, bottom) {
  const [left, right] = x.range();
  drawXAxis(plot, x, 'seconds', bottom, d3.axisBottom(x).ticks(Math.max(2, (right - left) / 130))
    .tickFormat((/** @type {number} */ tick) => exactTime(tick, 12)));
}
