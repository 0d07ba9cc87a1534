// SPDX-License-Identifier: BSD-3-Clause
// Paints lanes as pixels, each the mean of the ranks and the time that it covers.

/**
 * Adds a row's shares to `cover`, which holds each state's pixels in turn.
 * @param {Float32Array} cover @param {Stretch[]} stretches @param {number[]} range
 * @param {number} gap in pixels, after a stretch that has room for it
 */
function addCover(cover, stretches, [from, to], gap) {
  const width = Math.trunc(cover.length / LANE_STATES.length);
  const perSecond = width / (to - from);
  for (const {start, end, state, share} of stretches) {
    const left = Math.max(0, (start - from) * perSecond);
    let right = Math.min(width, (end - from) * perSecond);
    if (right - left > 6 * gap && right < width) right -= gap;
    const first = state * width + Math.floor(left);
    const last = state * width + Math.ceil(right) - 1;
    if (right <= left) continue;
    for (let pixel = first; pixel <= last; pixel++) cover[pixel] += share;
    cover[first] -= share * (left - Math.floor(left));
    cover[last] -= share * (Math.ceil(right) - right);
  }
}

/**
 * @param {Uint8ClampedArray} pixels of one line @param {Float32Array} cover @param {number} rows
 */
function mixColours(pixels, cover, rows) {
  const width = pixels.length / 4;
  for (let x = 0; x < width; x++) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (let state = 0; state < LANE_STATES.length; state++) {
      const {rgba} = LANE_STATES[state];
      const weight = cover[state * width + x] * rgba[3];
      red += weight * rgba[0];
      green += weight * rgba[1];
      blue += weight * rgba[2];
      alpha += weight;
    }
    pixels[4 * x] = red / alpha;
    pixels[4 * x + 1] = green / alpha;
    pixels[4 * x + 2] = blue / alpha;
    pixels[4 * x + 3] = 255 * alpha / rows;
  }
}

/**
 * Gives the picture's address, and for each state the share of the ranks in it at each pixel.
 * @param {LaneWindow} shown @param {number} width @param {number} mostLines
 * @param {number} gap between calls, in pixels
 */
function laneRaster({lanes, rows: [first, last], range}, width, mostLines, gap) {
  const count = last - first + 1;
  const height = Math.min(count, mostLines);
  const image = new ImageData(width, height);
  const cover = new Float32Array(LANE_STATES.length * width);
  const totals = new Float32Array(cover.length);
  const ranks = ranksOfRow(lanes, last)[1] - ranksOfRow(lanes, first)[0] + 1;
  for (let line = 0; line < height; line++) {
    const [from, to] = [line, line + 1].map(edge => first + Math.floor(edge * count / height));
    cover.fill(0);
    for (let row = from; row < to; row++) addCover(cover, lanes.stretches(row, range), range, 0);
    const weight = (ranksOfRow(lanes, to - 1)[1] - ranksOfRow(lanes, from)[0] + 1) / (to - from);
    for (let i = 0; i < cover.length; i++) totals[i] += cover[i] * weight / ranks;
    if (gap) addCover(cover.fill(0), lanes.stretches(from, range), range, gap);
    mixColours(image.data.subarray(4 * width * line, 4 * width * (line + 1)), cover, to - from);
  }
  const canvas = Object.assign(document.createElement('canvas'), {width, height});
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {willReadFrequently: true}))
    .putImageData(image, 0, 0);
  return {href: canvas.toDataURL(),
    shares: LANE_STATES.map((_, state) => totals.subarray(state * width, (state + 1) * width))};
}
