// SPDX-License-Identifier: BSD-3-Clause
// The topics of sweep_topic.c, history_topic.c and compare_topic.c.

interface SweepRow {
  texts: string[]; parameters: Record<string, number>; runs: number; samples: number[];
  median: number; low: number | null; high: number | null; confidence: number | null;
  source: Source; speedup: number | null; efficiency: number | null;
  energy_joules: (Metric & {covers: string; shared: boolean}) | null;
}
interface SweepLaw {
  parameter: string; row: number; points: number; law: string | null; reason?: string;
  terms: {coefficient: number; exponent: number; log_exponent: number}[];
  error_share: number; is_poor: boolean; rival: {shape: string} | null;
}
interface SweepTable {
  metric: string; workers: string | null; results: SweepRow[]; laws: SweepLaw[];
  axes: {name: string; is_numeric: boolean; varies: boolean}[]; runs_left_out: number;
}
interface SweepTopic extends Topic {
  runs: number; started_seconds: number; tables: SweepTable[]; left_out: number;
}

interface PastSeries {
  where: [string, string][]; host: string; covers: string; source: Source;
  points: [index: number, id: string, seconds: number, value: number, count?: number,
    least?: number, largest?: number][];
  levels: {id: string; index: number; runs: number; started_seconds: number; last_seconds: number;
    median: number}[];
}
interface PastView {
  metric: string; is_by_host: boolean; series_count: number; changed_count: number;
  series: PastSeries[];
}
interface PastTopic extends Topic { views: PastView[]; most_runs: number; left_out: number }

interface Side {
  run: Run; runs: number; facts: [string, string][]; metrics: {name: string; median: number}[];
  pairs: {warnings: string[][]; ratios: [place: number, ratio: number | null, low: number | null,
    high: number | null, verdict: string, why: string, source: Source][]}[];
}
interface CompareTopic extends Topic { sides: Side[]; left_out: number }
