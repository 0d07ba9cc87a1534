# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# 32 runs at once on a new store, with readers; then as many again, half of them killed.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

waited=()
for i in {1..32}; do
  wattif run --no-probe --param "i=$i" -- true 2>/dev/null &
  waited+=($!)
  if ((i % 8 == 0)); then
    wattif list >/dev/null &
    waited+=($!)
  fi
done
for pid in "${waited[@]}"; do
  wait "$pid"
done
expect_count 32

RANDOM=4
started=()
for i in {33..64}; do
  killer=()
  ((i % 2)) || killer=(timeout --signal KILL "0.$(printf %03d $((1 + RANDOM % 80)))")
  "${killer[@]}" wattif run --no-probe --param "i=$i" -- true 2>/dev/null &
  started[i]=$!
done
finished=$(seq -s, 32)
for i in "${!started[@]}"; do
  if wait "${started[i]}"; then
    finished+=,$i
  else
    ((i % 2 == 0)) || fail "run $i failed"
  fi
done
expect_status 0 wattif list --json
expect_equal "the warnings" "$(<err)" ""
expect_json "[$finished] - map(.parameters.i) == [] and all(.metrics.wall_seconds.value > 0)"
expect_json "map(.parameters.i) | length == (unique | length)"
expect_equal "the store's state" "$(sql 'PRAGMA integrity_check')" ok
