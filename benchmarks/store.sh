#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# store.sh BUILD: how long the reading commands take on 100,000 runs, with the store in the cache.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
unset SLURM_JOB_ID SLURM_JOBID PBS_JOBID LSB_JOBID
missed=0

# row ARGUMENT...: the median of five times from start to end.
row() {
  local TIMEFORMAT=%3R milliseconds
  for _ in 1 2 3 4 5; do
    { time wattif "$@" >out 2>err; } 2>&1 || { cat err >&2 && exit 1; }
  done >timings
  milliseconds=$(sort -n timings | awk 'NR == 3 { printf "%.0f", 1000 * $1 }')
  printf '  %-52s %5d ms\n' "$*" "$milliseconds"
  ((milliseconds < 100)) || missed=1
}

for names in 100 1; do
  rm -rf store
  keeping=$("$BUILD/benchmarks/bin/store_fill" 100000 $names)
  echo "100,000 runs under $names name(s): $(du -m "$WATTIF_STORE" | cut -f 1) MiB," \
    "$keeping ms to keep one more"
  row list
  row list app-0
  row list --where size=2000
  row list app-0 --where host=node03 --since 2024-01-01
  row show "$(wattif list --since 2024-01-01 --last 1 --json | jq -r '.[0].id')"
  row show app-0
  row show last
  row history app-0
  row history app-0 --metric energy_joules --by host
  row history app-0 --by size --where commit=0000064
done
echo "the target is 100 ms for each: $( ((missed)) && echo MISSED || echo met)"
exit $missed
