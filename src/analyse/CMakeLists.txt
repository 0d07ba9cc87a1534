# SPDX-License-Identifier: BSD-3-Clause
wattif_room(analyse USES base record SOURCES
  changes.c
  comparison.c
  health.c
  history.c
  metrics.c
  noise_cells.c
  noise_ranking.c
  noise_scores.c
  noise_verdict.c
  power_fit.c
  power_runs.c
  repetitions.c
  rounds.c
  scaling.c
  search.c
  search_belief.c
  search_choice.c
  slowdown.c
  sweep_table.c
)
