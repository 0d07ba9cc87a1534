#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Instructions agree with perf stat within 1%, on a machine that has hardware counters.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command jq

work=(awk 'BEGIN { for (i = 0; i < 5000000; i++) sum += i }')
expect_status 0 wattif run --events instructions -- true
expect_status 0 wattif show last --json
expect_json '.metrics | has("instructions")'
if jq -e '.metrics.instructions.value == null' out >/dev/null; then
  echo "skipped: instructions cannot be counted: $(jq -c .metrics.instructions out)"
  exit 77
fi
need_command perf

expect_status 0 wattif run --events instructions -- "${work[@]}"
perf stat -x, -o perf.csv -e instructions:u -- "${work[@]}"
# A hybrid CPU has a line for each kind of core, which perf scales up to the whole time.
expected=$(awk -F, '/instructions/ && $1 + 0 { sum += $1 * $5 / 100 } END { printf "%.0f", sum }' \
  perf.csv)
expect_status 0 wattif show last --json
expect_json ".metrics.instructions.value / $expected | . > 0.99 and . < 1.01"
