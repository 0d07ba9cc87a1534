// SPDX-License-Identifier: BSD-3-Clause
// The scale of colours of all heat maps, and the packing of a replay's network data.

const HEAT_STEPS = 10;
const FIRST_STRONG_HEAT = 4; // from this step on, text needs the colour of the paper
const HEAT_KEY_HEIGHT = 58;

/**
 * In a stored list of counts, -n stands for n more of the one before.
 * @param {number[]} packed @returns {number[]}
 */
function unpacked(packed) {
  return packed.flatMap((count, i) => count < 0 ? Array(-count).fill(packed[i - 1]) : [count]);
}

/**
 * Each step stands out more from the paper than the one before, in light and dark.
 * @param {number} step
 */
function heat(step) {
  return `var(--heat${step})`;
}

/** @param {any} scale onto 0 to 1 @param {number} value */
function heatStep(scale, value) {
  return Math.max(0, Math.min(HEAT_STEPS - 1, Math.floor(HEAT_STEPS * scale(value))));
}

/**
 * @param {Element} plot @param {string} title @param {string} name of the metric
 * @param {any} scale @param {number} left @param {(step: number) => number} thickness
 */
function drawHeatKey(plot, title, name, scale, left, thickness = () => 10) {
  const x = scale.copy().range([left, Math.min(left + 360, pageWidth() - 30)]);
  const pitch = (x.range()[1] - left) / HEAT_STEPS;
  shape(plot, 'text', {x: left, y: 12}, title);
  for (let step = 0; step < HEAT_STEPS; step++) {
    shape(plot, 'rect', {x: left + step * pitch, y: 28 - thickness(step), width: pitch,
      height: thickness(step), fill: heat(step)});
  }
  d3.select(shape(plot, 'g', {transform: 'translate(0,28)'})).call(
    d3.axisBottom(x).tickValues(ticksOf(x, name, pitch < 30 ? 2 : 4)).tickSize(4).tickSizeOuter(0)
      .tickFormat((/** @type {number} */ tick) => quantity(name, tick)));
}

/** @param {Run} run */
function replayAgainAdvice(run) {
  return advice('This replay was stored without its network’s details. To see them, repeat it:',
    run.command || 'wattif replay WORKLOAD --machine MACHINE');
}
