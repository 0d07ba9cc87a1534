// SPDX-License-Identifier: BSD-3-Clause
// What the scripts share: a run as docs/store.md describes it, and the shape of a view.
declare const d3: any;

type Source = 'measured' | 'estimated' | 'predicted' | 'unavailable';
type Child = Node | string | null;
type Cell = string | number | null;

interface Metric { value: number | null; source: Source; reason?: string; note?: string | null }
interface Scope {
  host: string | null; rank: number | null; thread: number | null; kind: string; part: string;
}
interface Value extends Scope, Metric { name: string }
interface Span extends Scope { start_seconds: number; end_seconds: number }
interface Series {
  host: string | null; device: string; name: string; seconds: number[]; mean: number[];
  peak: number[];
}

// A run that is only listed has no `left_out`, nor the keys after it.
interface Run {
  id: string; batch: string; kind: string; name: string; command: string; host: string; status: string;
  started_seconds: number; tags: Record<string, string>; parameters: Record<string, Cell>;
  metrics: Record<string, Metric>;
  left_out?: {values: number; series: number; spans: number};
  warnings: string[]; facts: {host: string | null; key: string; value: string}[];
  values: Value[]; series: Series[]; spans: Span[]; attachments: Record<string, any>;
}

// The attachments `traffic` and `links`, as docs/replay.md describes them, and unpacked.
interface JobTraffic { name: string; ranks: number; block_ranks: number; diagonal_bytes: number[] }
interface Pair { from: number; to: number; bytes: number }
interface Drawing {
  size: number[]; dots: [number, number, string, number][]; captions: [number, number, string][];
  spokes: number[][]; bends_links: boolean;
}
interface LinkKind {
  kind: string; links: number; bytes: number; mean_busy_share: number; most_busy_share: number;
  histogram: number[];
}
interface LinkMap {
  drawing: Drawing; bundles: Record<string, number[]>; kinds: LinkKind[];
  busiest: {from: string; to: string; bytes: number; utilisation: number}[];
}
interface Bundle { dot: number; way: number; links: number; bytes: number; busy: number }

interface View {
  id: string; title: string; applies(run: Run): boolean; draw(run: Run): Child[];
  conclude?: (run: Run) => string; // for a card on the opening page; "" for none
}

interface Topic { name: string; id?: string }

// `holds` says which runs link to the topic; by default those of its name. `choices` are the
// parts of the address after the topic's own.
interface TopicView<T = any> {
  kind: string; title: string; describe(topic: T): string;
  draw(topic: T, runs: Run[], choices: string[]): Child[]; holds?(topic: T, run: Run): boolean;
  choicesFor?(topic: T, run: Run): string[];
}

interface Point {
  x: number; y: number; low?: number | null; high?: number | null; tip?: string; href?: string;
}
interface Line {
  name: string; points: Point[]; source: Source; fill?: string; tip?: string;
  only?: 'line' | 'points' | 'dots'; // dots are faint, beside their place, and have no tooltip
}
// `name` gives the unit, as a metric's does.
interface Axis {
  spell?: (number: number) => string; // for ticks at the points
  name: string; title: string; isLog?: boolean; isDate?: boolean; zero?: boolean;
  holds?: (number | undefined)[]; // besides the points
}

interface Chart {
  title: string; height: number; csv: Cell[][]; legend?: [string, string][]; note?: string;
}

// An entry of `wattif noise rank --json`.
interface Ranked {
  counter: string; verdict: string; remark: string; cell: string; recommended: boolean;
  growth: string; shift: {ratio: number | null; low: number | null; high: number | null};
  scatter: {quiet: number | null; noisy: number | null}; norc: {makes_cutoff: boolean};
  resilience: number | null; deviation: number | null; susceptibility: number | null;
}

// A sum starts with indexes: of its pattern (-1 for all together), cell, counter and side, and of
// the highest steps that its call paths reach. Then come the weight, the weighted sums of
// deviations and of their squares, and pairs of a bin and its parts of the weight.
interface Tallies {
  patterns: string[]; cells: string[][]; counters: string[]; contributions: number[];
  visits: number[]; bins: {count: number; least_decade: number; per_decade: number; parts: number};
  left_out: {steps: boolean; cells: boolean; patterns: boolean};
  sums: [number, number, number, number, number, number, number, number, number, number[]][];
}

// Without a noisy run it has no `ranking`, nor the keys after it.
interface Study extends Topic {
  left_out: number; ranking: Ranked[]; runs: {quiet: number; noisy: number};
  warnings: string[]; tolerance: number; cell_count: number; missing_runs: number;
  estimated: string[]; tallies: Tallies;
}

// `only` is by the names of the command's flags; what it lacks is pooled.
interface Pool { only: Record<string, string | null>; contribution: number; visits: number }
interface Deviations { weight: number; sum: number; squares: number; bins: number[] }
interface Score {
  counter: string; source: Source; sides: Deviations[]; resilience: number; deviation: number;
  susceptibility: number;
}

// A row of a replay's lanes spends `share` of this time in the state. Times are in seconds.
interface Stretch {
  start: number; end: number; state: number; share: number; call?: string; peer?: number;
  bytes?: number;
}
interface Lanes {
  detail: 'calls' | 'states' | 'bins'; ranks: number; ranksPerRow: number; seconds: number;
  grainSeconds: number; stretches(row: number, range: number[]): Stretch[];
}
// What is in view: the first and last row, and the range of time.
interface LaneWindow {
  lanes: Lanes; rows: number[]; range: number[]; cursor: {row: number; seconds: number};
}
interface PathStep {
  from: number; rank: number; start: number; end: number; messages: number; isMerged: boolean;
  parts: number[];
}

// Of replays, as docs/explain.md describes them.
interface PathPart { name: string; seconds: number }
interface Blamed { rank?: number; name?: string | null; seconds: number }
interface Waiting { seconds: number; ranks: Blamed[]; regions: Blamed[]; calls: Blamed[] }
interface Explanation {
  picoseconds: number; ranks: number; busiest_rank: number; summary: string[];
  words: Record<string, string>; critical_path: PathPart[]; causes: PathPart[];
  waiting: Record<string, Waiting>; efficiency: Record<string, number | null>;
  remedies: {change: string; predicted_seconds: number}[];
}
// Seconds of computation and of MPI.
interface RankGroup { first: number; last: number; recorded: number[]; predicted: number[] }
interface WhatIfRow { id: string; seconds: number; joules: number | null }
interface WhatIfColumn { key: string; unit: string; texts: string[]; numbers: (number | null)[] }
interface WhatIfs extends Topic {
  recorded_seconds: number | null; columns: WhatIfColumn[]; rows: WhatIfRow[]; left_out: number;
}
