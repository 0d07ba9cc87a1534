#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Patterns send what they should, take the time of their closed forms, and refuse bad options.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

echo '{topology: {kind: torus}, link: {bandwidth: 10GB/s, latency: 1ns}}' >torus.yaml

# expect_pattern PATTERN MESSAGES MICROSECONDS [OPTION...]: within 1%; "any" skips the time.
expect_pattern() {
  expect_status 0 wattif replay "$1" --machine torus.yaml --json "${@:4}"
  expect_json ".jobs[0].messages == $2"
  [[ $3 == any ]] || expect_json ".jobs[0].predicted_seconds * 1e6 / ($3) | . > 0.99 and . < 1.01"
}

# 100 kB take 10 us. Each neighbour has a link of its own.
expect_pattern halo3d:ranks=64,bytes=100kB,iterations=3,compute=20us 64*6*3 '3 * (20 + 10)'
expect_pattern halo2d:dims=5x3,bytes=100kB 15*4 10 --set topology.dims=5x3
expect_pattern 'halo4d:dims=[3,3,3,3],bytes=100kB' 81*8 10 --set topology.dims=3x3x3x3
expect_pattern halo3d:ranks=60,bytes=100kB 60*6 10 --set topology.dims=5x4x3
expect_pattern halo3d:ranks=7 7*2 any
expect_pattern halo3d:ranks=1 0 any
expect_pattern halo3d:ranks=60,shuffle=5 60*6 any

# The front passes 4 + 3 - 1 ranks, and each further one adds a step, unless it comes back.
expect_pattern sweep:dims=4x3,bytes=8,compute=1ms,iterations=5 '(3*3 + 4*2) * 5' '(6 + 4) * 1000'
expect_pattern sweep:dims=4x1,bytes=8,compute=1ms,iterations=2,turn=1 3*2 '(4 + 4) * 1000'

# The busiest link of a ring of 5 carries 1 + 2 messages. Pair by pair, they go 1, 2, 2 and 1 hops.
ring=(--set topology.dims=5)
expect_pattern alltoall:ranks=5,bytes=1MB,algorithm=linear 20 300 "${ring[@]}"
expect_pattern alltoall:ranks=5,bytes=1MB,algorithm=pairwise 20 600 "${ring[@]}"
expect_pattern alltoall:ranks=16,bytes=8,iterations=2 16*4*2 any
expect_pattern allreduce:ranks=16,bytes=8,iterations=2 16*4*2 any
expect_pattern incast:ranks=9,bytes=1MB,root=4 8 800 --set node.injection=10GB/s
expect_pattern permutation:ranks=37,bytes=1MB,iterations=2 74 200 --set topology.kind=fattree \
  --set topology.nodes_per_switch=37

expect_pattern halo2d:ranks=1024,bytes=0,compute=1ms,imbalance=10% 4096 1100
expect_json '.jobs[0].compute_seconds | . > 0.001045 and . < 0.001055'

for kind in halo2d halo3d halo4d sweep alltoall allreduce permutation incast; do
  expect_status 0 wattif replay halo2d:ranks=4,compute=20us $kind:ranks=6,bytes=8KiB,background=yes \
    --machine torus.yaml --json
  expect_json '.jobs[1] | .background and .predicted_seconds == null and .messages > 12'
done

refuse() {
  expect_refusal "$1" wattif replay "$2" --machine torus
}
refuse "never ends" incast:ranks=4,background=yes
refuse "at least 2 ranks" incast:ranks=1,background=yes
refuse "no pattern 'halo5d'" halo5d:ranks=4
refuse "needs its size" halo3d
refuse "did you mean 'bytes'" halo3d:ranks=8,byte=1
refuse "no setting 'shuffle'" incast:ranks=8,shuffle=1
refuse "given twice" halo3d:ranks=8,ranks=9
refuse "is not KEY=VALUE" halo3d:dims=2,2,2
refuse "needs 3 lengths" halo3d:dims=4x4
refuse "dims makes 8 ranks" halo3d:dims=2x2x2,ranks=9
refuse "more than the limit" halo3d:dims=4096x4096x4096
refuse "out of range" halo3d:ranks=1e9
refuse "a percentage" halo3d:ranks=8,imbalance=10
refuse "use algorithm=pairwise" alltoall:ranks=10000,algorithm=linear
refuse "root is 8" incast:ranks=8,root=8

mkdir halo3d:ranks=8
expect_status 2 wattif replay halo3d:ranks=8 --machine torus

printf 'topology: {kind: torus}\nlink: {bandwidth: 10GB/s}\n' >ideal.yaml
expect_refusal "takes almost no time" wattif replay halo2d:ranks=4,compute=1ms \
  permutation:ranks=2,bytes=1,background=yes --machine ideal.yaml --set node.ranks=2 \
  --set node.memory_latency=0 --set node.memory_bandwidth=unlimited
expect_status 0 wattif replay allreduce:ranks=4 permutation:ranks=4,background=yes --machine torus \
  --model flow
expect_text err "the flow model has no queues"
