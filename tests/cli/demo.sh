#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The demo runs, and a slower network gives a longer time.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_status 0 "$SOURCE/examples/demo.sh" "$BUILD"
expect_text out "heat: 200 sweeps on 2 ranks"
expect_text out "Sends        400 (12.5 MiB)"

# Each of 200 sweeps sends 32 KiB each way, which takes 262 ms at 1 Mbit/s.
expect_status 0 wattif replay "$BUILD/demo/heat" --machine torus --set link.bandwidth=1Mbit/s \
  --set node.speed=1e6 --json
jq -e '.jobs[0].predicted_seconds / (200 * 0.262144) | . > 1 and . < 1.001' out >/dev/null ||
  fail "wrong prediction: $(cat out)"
