#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# regions.sh BUILD: what a region costs. Fails unless that is under 100 ns without counters.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"

loop=$BUILD/benchmarks/bin/regions_loop
"$loop" >alone
wattif run -- "$loop" >measured 2>err
wattif show last --json >out
jq -e 'any(.values[]; .part == "compute_forces" and .name == "visits" and .value == 1250000)' \
  out >/dev/null
wattif run --events page-faults -- "$loop" 10000 >counted 2>err

echo "Regions: ns of CPU time for one visit, best of 25 batches"
printf '%-18s %10s %10s %14s\n' visit "no wattif" "wattif run" "with one event"
paste alone measured counted | awk '
  { printf "%-18s %10.0f %10.0f %14.0f\n", $1, $2, $4, $6 }
  $1 !~ /clock/ && $4 >= 100 { missed = 1 }
  END { if (missed) print "MISSED: a visit must take under 100 ns"; exit missed }'
