#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# wattif replay --explain, as a user runs it.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# expect_cause CAUSE ARGUMENT...
expect_cause() {
  local untried=0
  has_feature scotch || untried=1 # the optimised placement
  expect_status 0 wattif replay "${@:2}" --explain --json
  expect_json ".explanation.causes[0].name == \"$1\""
  expect_json '([.explanation.critical_path[].picoseconds] | add) ==
               (.jobs[.explanation.job].predicted_seconds * 1e12 | round)'
  expect_json "[.warnings[] | select(startswith(\"could not try\"))] | length <= $untried"
}

for model in packet flow; do
  for machine in fattree torus dragonfly; do
    on=(--machine "$machine" --model "$model")
    expect_cause latency allreduce:ranks=32,bytes=8 "${on[@]}" --set link.latency=5us
    expect_cause bandwidth permutation:ranks=2,bytes=1MiB "${on[@]}"
    expect_cause contention incast:ranks=32,bytes=256KiB "${on[@]}"
  done
done
expect_cause computation barrier:ranks=8,compute=1ms --machine ethernet
expect_cause overhead barrier:ranks=8 --machine ethernet
expect_cause serialisation sweep:ranks=16,compute=1ms --machine torus
expect_cause serialisation barrier:ranks=64,compute=1ms,imbalance=100%,iterations=30 --machine torus
expect_text out "when an imbalance moves."
expect_cause noise barrier:ranks=64,compute=10us,iterations=20 --machine fattree \
  --noise periodic:every=1ms,length=100us --seeds 1
expect_cause contention permutation:ranks=4,background=yes incast:ranks=16 --machine fattree
expect_json '.explanation.job == 1'

# The tolerated latency is checked by replays of its own.
halo=halo2d:ranks=16,bytes=1KiB,compute=100us,imbalance=10%,iterations=5
expect_status 0 wattif replay $halo --machine torus --explain --json
limit=$(jq '.jobs[0].predicted_seconds * 1.05' out)
latencies=$(jq -r '.explanation.tolerated_latency_seconds | "\(1e-7 + .)s,\(1e-7 + . * 1.05)s"' out)
expect_status 0 wattif replay $halo --machine torus --vary "link.latency=$latencies" --json
expect_json "[.what_ifs[].jobs[0].predicted_seconds <= $limit] == [true, false]"

expect_status 0 wattif replay $halo --machine torus --explain --name explained
expect_text out "Twice the bandwidth changes next to nothing: bandwidth"
expect_text out "before losing 5%."
expect_status 0 wattif show explained --json
expect_text out path_latency_seconds
expect_text out with_ideal_network_seconds

# A folder that is named like a placement is not tried in its place.
expect_status 0 wattif replay $halo --machine torus --explain --json
remedies=$(jq -c .explanation.remedies out)
expect_status 0 wattif replay $halo --machine torus --placement random --write-placement optimise
expect_status 0 wattif replay $halo --machine torus --explain --json
expect_json ".explanation.remedies == $remedies"

# Sharing a full buffer is contention that no bandwidth relieves.
expect_status 0 wattif replay incast:ranks=8,bytes=1MiB --machine torus --explain \
  --set link.buffer=8KiB --set link.latency=100us
expect_text out "next to nothing, although"

expect_refusal "describes one replay" wattif replay $halo --machine torus --machine fattree --explain
