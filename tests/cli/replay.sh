#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# What a replay prints: the machine, the jobs, warnings and tables of what-ifs.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_shared tracer/data/generated-traces.tar.gz
tar xzf "$SHARED/tracer/data/generated-traces.tar.gz" traces/p2p-1048576 traces/alltoall-12-262144
one=traces/p2p-1048576 twelve=traces/alltoall-12-262144
printf 'topology: {kind: fattree}\nlink: {bandwidth: 1MiB/s, latency: 0}\nmpi: {eager_limit: 1MiB}\n' >m.yaml

expect_status 0 wattif replay $one --machine m.yaml
expect_text out "fat tree of one switch"
expect_text out "node 0 -> leaf 0"
grep -qE "^$one +2 +1 s " out || fail "no prediction of 1 s: $(cat out)"
expect_text err "no traffic leaves a switch"
expect_status 0 wattif replay $one --machine m.yaml --set node.ranks=2
expect_text err "no traffic leaves a node"
expect_status 0 wattif replay $twelve --machine dragonfly --set topology.nodes_per_switch=2
expect_text err "no traffic leaves a group"
expect_status 0 wattif replay $twelve --machine torus
[[ ! -s err ]] || fail "a needless warning: $(cat err)"

expect_status 0 wattif replay $one $twelve --machine m.yaml --json
expect_equal "the jobs" "$(jq -c '[.model, (.jobs[] | [.ranks, .messages, .bytes])]' out)" \
  '["packet",[2,1,1048576],[12,132,34603008]]'

expect_status 0 wattif replay $one --machine m.yaml --vary link.bandwidth=1MiB/s,4MiB/s \
  --vary 'link.header=0, 4KiB' --json
expect_equal "the what-ifs" "$(jq -c '[.what_ifs[].jobs[0].predicted_seconds * 1000 | round]' out)" \
  "[1000,2000,250,500]"
expect_status 0 wattif replay $twelve --machine torus --vary 'topology.dims=[3,4],2x2x3'
grep -qE '^torus +\[3,4\] +12 +12 +24 ' out || fail "wrong counts: $(cat out)"
grep -qE '^torus +2x2x3 +12 +12 +36 ' out || fail "wrong counts: $(cat out)"

# The seed changes random routes, and nothing else does.
detours() {
  wattif replay $twelve --machine torus --set topology.routing=nonminimal --seed "$1" --json
}
expect_equal "a repeated replay" "$(detours 5)" "$(detours 5)"
[[ $(detours 5) != "$(detours 6)" ]] || fail "the seed has no effect"

expect_refusal "12 ranks do not fit" wattif replay $twelve --machine torus --vary topology.dims=4x4,2x2
expect_text err "topology.dims=2x2"
expect_refusal "does not apply" wattif replay $one --machine fattree --set topology.dims=4x4
expect_refusal "too small" wattif replay $one --machine torus --set link.buffer=4KiB
expect_refusal "the limits are" wattif replay $one --machine torus --set topology.dims=9999x9999x9999

for machine in "$SOURCE"/examples/machines/*.yaml; do
  expect_status 0 wattif replay $twelve --machine "$machine"
done

# Ranks share nodes as they did when traced, if that was on several hosts.
need_shared tracing/traces/stencil4d-32
expect_status 0 wattif replay "$SHARED/tracing/traces/stencil4d-32" --machine torus --json
expect_equal "nodes and ranks on each" "$(jq -c '[.jobs[0].nodes, .machine.ranks_per_node]' out)" "[2,16]"
