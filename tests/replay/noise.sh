#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# replay --noise: its answers where they are known, what it prints and stores, and what it refuses.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/barrier_noise.sh
source "$SOURCE/tests/support/barrier_noise.sh"

for case in exponential:16:100 exponential:256:12 rare:256:25; do
  IFS=: read -r law ranks iterations <<<"$case"
  replayed=$(replayed_delay "$law" "$ranks" "$iterations")
  expected=$(expected_delay "$law" "$ranks")
  is_within_5_percent "$replayed" "$expected" || fail "$case adds $replayed, not $expected"
done

# In step, noise costs only its share. Out of step, some rank is hit in nearly every turn.
loop=(wattif replay "barrier:ranks=64,compute=1ms,iterations=50" --machine fattree)
ticks=periodic:every=5ms,length=100us
for model in packet flow; do
  expect_status 0 "${loop[@]}" --model $model --noise $ticks,phase=together --json
  expect_json '.jobs[0].noise_slowdown.mean - 1 / 0.98 | fabs < 0.002'
  expect_status 0 "${loop[@]}" --model $model --noise $ticks --json
  expect_json '.jobs[0].noise_slowdown | .min > 1.09 and .min < .mean and .mean < .max'
done

# The quiet time is the plain replay's, and a seed always gives the same.
expect_status 0 "${loop[@]}" --json
mv out plain
expect_status 0 "${loop[@]}" --noise none --json
cmp plain out || fail "--noise none changes the replay"
two=$ticks+poisson:every=1e+1ms,length=100us,shape=exponential
expect_status 0 "${loop[@]}" --noise "$two" --seeds 3 --json
expect_json ".jobs[0].quiet_seconds == $(jq .jobs[0].predicted_seconds plain)"
expect_json '.jobs[0] | .predicted_seconds / .quiet_seconds - .noise_slowdown.mean | fabs < 1e-9'
expect_json '.noise | .seeds == 3 and (.interrupted_share - 0.03 | fabs < 1e-9)'
mv out first
expect_status 0 wattif show last --json
expect_json ".metrics.wall_seconds.value == $(jq .jobs[0].predicted_seconds first)"
expect_json ".metrics.noise_slowdown.source == \"predicted\" and .tags.noise == \"$two\""
expect_status 0 "${loop[@]}" --noise "$two" --seeds 3 --json
cmp first out || fail "the same seed gave another result"
expect_status 0 "${loop[@]}" --noise "$two" --seeds 3 --seed 2 --json
expect_json ".jobs[0].predicted_seconds != $(jq .jobs[0].predicted_seconds first)"
expect_status 0 "${loop[@]}" --noise $ticks --seeds 1 --json
expect_json '.jobs[0].noise_slowdown.deviation == null'
expect_status 0 "${loop[@]}" --noise $ticks
expect_text out "noise slowdown"

# Jobs that share no link meet the same noise together and alone.
jobs=(wattif replay "barrier:ranks=16,compute=1ms,iterations=9" "halo2d:ranks=16,compute=1ms"
  "permutation:ranks=16,compute=1ms,background=yes" --machine fattree --noise "$two"
  --vary "link.latency=1us,2us")
expect_status 0 "${jobs[@]}" --json
expect_json '.what_ifs | length == 2 and all(.jobs[2].noise_slowdown == null)'
expect_json '[.what_ifs[].jobs[:2][]] | all(.slowdown == 1 and .noise_slowdown.mean > 1)'
expect_status 0 "${jobs[@]}"
expect_equal "the table's lines" "$(wc -l <out)" 7

refuses() {
  expect_refusal "$1" "${loop[@]}" --noise "${@:2}"
}
refuses "a load for 'wattif noise make'" M2S2
refuses "a load for 'wattif noise make'" 'cpu:5ms cpus=all'
refuses "no such pattern or run" periodc:every=1ms
refuses "no run has the name" absent
refuses "no recording of interruptions" last
refuses "how often and how long" poisson:every=1ms
refuses "the limit is 99%" periodic:every=1ms,length=600us+poisson:every=1ms,length=600us
refuses "empty source" $ticks+
refuses "at most 8 sources" "$(printf "$ticks+%.0s" {1..8})$ticks"
refuses "give --noise once" $ticks --noise $ticks
refuses "--seeds" $ticks --seeds 0
expect_refusal "use --seed" "${loop[@]}" --seeds 3
expect_refusal "interruptions in a replay" wattif replay barrier:ranks=64,compute=86400s \
  --machine torus --noise poisson:every=1us,length=1ns

# Interruptions in step freeze all ranks of a task graph at once, so they cost about their share.
jacobi=$SHARED/tracer/data/examples/jacobi2d-bigsim/traceJ1
if [[ -e $jacobi ]]; then
  expect_status 0 wattif replay "$jacobi" --machine torus --seeds 1 --json \
    --noise periodic:every=2us,length=1us,phase=together
  expect_json '.jobs[0].noise_slowdown.mean | . > 1.9 and . < 2.1'
fi
