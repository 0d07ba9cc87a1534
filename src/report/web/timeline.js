// SPDX-License-Identifier: BSD-3-Clause
// A run over time: its samples, regions, GPU activity and decisions on one axis.

const SERIES_ORDER = ['power_watts', 'clock_hertz', 'utilisation_percent', 'temperature_celsius'];
const SPAN_TITLES = {region: 'Regions', kernel: 'GPU kernels', copy: 'GPU copies',
  wait: 'Waits for a GPU', decision: 'Decisions'};

/** @param {Span} span */
function placeOf(span) {
  const place = span.rank === null ? span.host || 'all' : `rank ${span.rank}`;
  return span.thread === null ? place : `${place} #${span.thread}`;
}

/**
 * A point stands for the time since the one before.
 * @param {Series} series @param {number} seconds
 */
function pointAt(series, seconds) {
  return d3.bisectLeft(series.seconds, seconds);
}

/**
 * @param {string} name @param {Series[]} lines @param {number[]} range
 * @param {string[]} devices of the host, each of which keeps its colour if there are enough
 */
function seriesChart(name, lines, range, devices) {
  const bottom = 120;
  const colours = lines.map((line, i) =>
    colour(devices.length <= COLOURS ? devices.indexOf(line.device) : i));
  /** @type {[string, string][]} */
  const legend = lines.slice(0, COLOURS + 1)
    .map((line, i) => [i < COLOURS ? line.device : 'others', colours[i]]);
  const csv = [['device', 'seconds', `mean_${name}`, `peak_${name}`], ...lines.flatMap(line =>
    line.seconds.map((seconds, i) => [line.device, seconds, line.mean[i], line.peak[i]]))];
  return figure({title: titleOf(name), height: bottom + AXIS_HEIGHT, csv, legend}, plot => {
    const x = timeScale(range);
    const [left, right] = x.range();
    const [low, high] = d3.extent([0, ...lines.flatMap(line => d3.extent(line.mean))]);
    const y = d3.scaleLinear([low, high || 1], [bottom, 8]).nice(4);
    drawXAxis(plot, x, 'seconds', bottom);
    drawYAxis(plot, y, name, [left, right]);
    lines.forEach((line, i) => {
      const points = line.seconds.map((seconds, k) => [x(seconds), line.mean[k]])
        .slice(pointAt(line, range[0]), pointAt(line, range[1]) + 1);
      const path = d3.line().curve(d3.curveStepBefore)
        .defined((/** @type {Cell[]} */ point) => point[1] !== null)
        .y((/** @type {Cell[]} */ point) => y(point[1]));
      shape(plot, 'path', {'d': points.length ? path([[left, points[0][1]], ...points]) : '',
        'fill': 'none', 'stroke': colours[i], 'stroke-width': 1.75});
    });
    for (let at = left; at < right; at += 5) {
      const seconds = x.invert(at + 2.5);
      const readings = lines.slice(0, 2 * COLOURS).map(line =>
        `${line.device}: ${quantity(name, line.mean[pointAt(line, seconds)])}`);
      shape(plot, 'rect', {'x': at, 'width': 5, 'height': bottom, 'fill': 'transparent',
        'data-tip': [`At ${quantity('seconds', seconds)}`, ...readings].join('\n')});
    }
  });
}

/**
 * Gives `draw` one host's series, with a menu if there are several hosts.
 * @param {Run} run @param {(series: Series[]) => Child[]} draw
 */
function byHost(run, draw) {
  const hosts = grouped(run.series, series => series.host || run.host);
  return hosts.size < 2 ? draw(run.series) :
    [chooser('Host', [...hosts.keys()], host => draw(hosts.get(host) || []))];
}

function samplesAdvice() {
  return advice('It has too few samples over time. A longer run has more; to see which sensors ' +
    'can be read, run', 'wattif doctor');
}

views.push({
  id: 'timeline',
  title: 'Over time',
  applies: run => run.kind === 'run',
  draw(run) {
    const times = [...run.series.flatMap(series => series.seconds),
      ...run.spans.flatMap(span => [span.start_seconds, span.end_seconds])];
    if (!times.length) return [samplesAdvice()];
    const kinds = grouped(run.spans, span => span.kind);
    /** @param {string} name */
    const order = name => (SERIES_ORDER.indexOf(name) + 1) || SERIES_ORDER.length + 1;
    return byHost(run, series => [zoomable(times, range => {
      const charts = [...grouped(series, line => line.name)]
        .sort((a, b) => order(a[0]) - order(b[0]));
      const first = charts.filter(([name]) => SERIES_ORDER.includes(name)).length;
      const devices = [...new Set(series.map(line => line.device))];
      const drawn = charts.map(([name, lines]) => seriesChart(name, lines, range, devices));
      const lanes = Object.entries(SPAN_TITLES).filter(([kind]) => kinds.has(kind))
        .map(([kind, title]) =>
          laneChart(title, kinds.get(kind) || [], range, placeOf, span => span.part));
      const hasPower = series.some(line => line.name === 'power_watts');
      return [...drawn.slice(0, first), ...lanes, ...drawn.slice(first), hasPower ? null :
        advice('It has no samples of power. To see which meters can be read, run',
          'wattif doctor')];
    })]);
  },
});
