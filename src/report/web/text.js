// SPDX-License-Identifier: BSD-3-Clause
// Numbers and names as people read them.

/**
 * By the end of a metric's name.
 * @type {[RegExp, string][]}
 */
const UNITS = [
  [/(^|_)bytes_per_second$/, 'B/s'], [/_flops_per_second$/, 'flop/s'], [/_per_second$/, '/s'],
  [/(^|_)seconds$/, 's'], [/_joules$/, 'J'], [/_watts$/, 'W'], [/_hertz$/, 'Hz'],
  [/(^|_)bytes(_|$)/, 'B'], [/_percent$/, '%'], [/_celsius$/, '°C'],
];

/** @param {string} name */
function unitOf(name) {
  const row = UNITS.find(([pattern]) => pattern.test(name.replace(/_outside_mpi$/, '')));
  return row ? row[1] : '';
}

/**
 * "power_watts" as "Power".
 * @param {string} name
 */
function titleOf(name) {
  const words = name.replace(/_(joules|watts|hertz|percent|celsius|bytes)$/, '')
    .replace(/_seconds/, ' time').replace(/_/g, ' ')
    .replace(/\b(cpu|gpu|mpi|rss|ipc)\b/g, word => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} name @param {number | null} number @returns {string} */
function quantity(name, number) {
  if (number === null || !Number.isFinite(number)) return '–';
  const unit = unitOf(name);
  const plain = d3.format(',.4~r');
  if (/_(share|miss_ratio|hit_ratio)$/.test(name)) {
    return `${d3.format(number && Math.abs(number) < 1e-6 ? '.2~e' : '.3~r')(100 * number)}%`;
  }
  if (unit === '%') return `${plain(number)}%`;
  if (unit === '°C' || (unit === 's' && number >= 1)) return `${plain(number)} ${unit}`;
  if (!unit && Math.abs(number) < 1e4) return plain(number);
  if (unit === 'B') {
    const power = Math.max(0, Math.min(Math.floor(Math.log2(Math.abs(number)) / 10), 5));
    return `${plain(number / 1024 ** power)} ${['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'][power]}B`;
  }
  return d3.format('.4~s')(number).replace(/[^\d]?$/, ' $&').concat(unit).trim();
}

/**
 * With the mark of its source.
 * @param {string} name @param {Metric | undefined} metric
 */
function marked(name, metric) {
  if (!metric || metric.value === null) return '–';
  const text = quantity(name, metric.value);
  return metric.source === 'measured' ? text : `~${text} (${metric.source})`;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${d3.format(',')(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {{started_seconds: number}} run @returns {string} */
function dateOf(run) {
  return d3.timeFormat('%Y-%m-%d %H:%M')(new Date(1000 * run.started_seconds));
}

/** @param {Run} run */
function labelsOf(run) {
  return [...Object.entries(run.parameters), ...Object.entries(run.tags)]
    .map(([key, text]) => `${key}=${text}`).join(' ');
}

/** @param {Run} run @param {string} key */
function factOf(run, key) {
  const fact = run.facts.find(each => each.key === key);
  return fact ? fact.value : '';
}

/** @param {Scope} scope */
function isTotal(scope) {
  return scope.host === null && scope.rank === null && scope.thread === null;
}

/** @param {string} text @param {number} pixels */
function shortened(text, pixels) {
  const most = Math.floor(pixels / 7);
  const end = Math.floor((most - 1) / 2);
  return text.length > most ? `${text.slice(0, most - 1 - end)}…${text.slice(-end)}` : text;
}

/**
 * @template T
 * @param {T[]} items @param {(item: T) => string} keyOf @returns {Map<string, T[]>}
 */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Puts "rank 2" before "rank 10". */
const naturally = new Intl.Collator('en', {numeric: true}).compare;
