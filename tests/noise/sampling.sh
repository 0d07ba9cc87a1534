#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# noise sample: a recording is stored, survives an export, and slows a replay by its share.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)

# Stopping the process is an interruption of a known least length. A signal ends it early.
wattif noise sample --duration 100s --cpus "$cpu" --name stopped --tag rack=7 --json >out &
sampler=$!
for ((tries = 0; tries < 2000; tries++)); do
  (($(awk '{ print $14 + $15 }' /proc/$sampler/stat) >= 40)) && break
  sleep 0.02
done
kill -STOP $sampler
sleep 0.3
kill -CONT $sampler
sleep 0.1
kill -TERM $sampler
wait $sampler
expect_json '.name == "stopped" and .tags.rack == "7" and .metrics.wall_seconds.value < 90'
expect_json '.metrics | map_values(.value) | .max_interruption_seconds > 0.1
  and .max_interruption_seconds >= .p99_interruption_seconds
  and .p99_interruption_seconds >= .median_interruption_seconds
  and .median_interruption_seconds >= .resolution_seconds'
id=$(jq -r .id out)
share=$(jq .metrics.interrupted_share.value out)

# A lone rank that computes for many recordings' time loses their share.
alone=(wattif replay "barrier:ranks=1,compute=100s" --machine torus --seeds 2 --json --noise)
for word in stopped last "${id:0:8}"; do
  expect_status 0 "${alone[@]}" "$word"
  expect_json ".noise.name == \"$id\" and (.noise.interrupted_share - $share | fabs < 1e-6)"
  expect_json ".jobs[0].noise_slowdown.mean * (1 - $share) - 1 | fabs < 0.02"
done
mv out here
wattif export stopped --format json --output sample.json 2>err
export WATTIF_STORE=$scratch/other.db
expect_status 0 wattif import sample.json
expect_status 0 "${alone[@]}" stopped
cmp here out || fail "the exported recording replays differently"

expect_status 0 wattif noise sample --duration 20ms
expect_text out Resolution
expect_refusal "--duration" wattif noise sample --duration 0
expect_refusal "--cpus takes" wattif noise sample --cpus first
expect_refusal "not among this job's CPUs" wattif noise sample --cpus 65000
expect_refusal "only options" wattif noise sample 5s
