#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# ranking.sh BUILD: how long 1,000 and 10,000 profiles take to rank, from the file cache.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
if ! cp "$SHARED/noise/data/blast.cubex" . 2>/dev/null; then
  echo "ranking: skipped, since the public test files are absent"
  exit 0
fi
counters=PAPI_TOT_INS,PAPI_FP_INS,PAPI_FP_OPS,PEVT_L2_FETCH_LINE,PEVT_L2_STORE_LINE
mkdir measurement && mv blast.cubex measurement/profile.cubex

# measure PROFILES RUNS: the seconds and MiB for ten cells of links to the one profile.
measure() {
  python3 - "$1" "$counters" <<'PYTHON'
import os, sys
for i in range(int(sys.argv[1])):
    pattern = "NO_NOISE" if i // 10 % 2 else "M2S2"
    folder = f"{sys.argv[1]}/blast/here/n1p64t1/{sys.argv[2]}/{pattern}.set{i % 10}"
    os.makedirs(folder, exist_ok=True)
    os.symlink(os.path.abspath("measurement"), f"{folder}/measurement.r{i}")
PYTHON
  best_of "$2" wattif noise rank "$1" --json
  jq -e ".runs.quiet + .runs.noisy == $1" out >/dev/null
}

few=$(measure 1000 3)
many=$(measure 10000 2)
echo "$few $many" | awk '{
  printf "Ranking 1,000 profiles of 32 call paths x 64 ranks: %.2f s, %.0f MiB\n", $1, $2
  printf "and 10,000: %.2f s, %.0f MiB, or %.1f times as long\n", $3, $4, $3 / $1
  met = $1 < 5 && $3 <= 12 * $1
  print "the targets are 5 s and 12 times: " (met ? "met" : "MISSED")
  exit !met }'
