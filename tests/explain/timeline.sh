#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# wattif replay --timeline writes a trace that OTF2's tools and wattif read.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command otf2-print

for kind in halo2d sweep incast allreduce; do
  expect_status 0 wattif replay "$kind:ranks=9,bytes=100KiB,compute=50us,imbalance=50%,iterations=3" \
    --machine torus --timeline "$kind" --json
  seconds=$(jq '.jobs[0].predicted_seconds' out)
  messages=$(jq '.jobs[0].messages' out)
  expect_status 0 otf2-print --warnings-as-errors "$kind/traces.otf2"
  expect_equal "computing steps" "$(grep -c '^ENTER.*"computation"' out)" 27
  expect_status 0 wattif trace "$kind" --json
  expect_json ".recorded_seconds / $seconds - 1 | fabs < 1e-9"
  if [[ $kind == allreduce ]]; then
    expect_json '.replayable == false'
    expect_refusal "replay the original" wattif replay "$kind" --machine torus
    continue
  fi
  expect_json '.replayable'
  expect_status 0 wattif replay "$kind" --machine torus --json
  expect_json ".jobs[0] | .messages == $messages and .predicted_seconds == $seconds"
done

expect_refusal "already holds a trace" wattif replay barrier:ranks=2 --machine torus --timeline sweep
expect_status 0 wattif replay barrier:ranks=2 --machine torus --timeline new/nested
touch file
expect_refusal "cannot write a timeline" wattif replay barrier:ranks=2 --machine torus --timeline file
expect_refusal "describes one replay" wattif replay barrier:ranks=2 --machine torus --machine fattree \
  --timeline two
