#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Each named placement gives the servers that its definition says.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# 2 groups of 2 routers of 2 nodes of 2 cores. Core i of node j of router r is server 4r + j + 2i.
cat >machine.yaml <<END
topology: {kind: dragonfly, groups: 2, group_size: 2, nodes_per_switch: 2}
link: {bandwidth: 10GB/s}
node: {ranks: 2}
END

# servers PLACEMENT WORKLOAD...: those of all ranks, job after job.
servers() {
  rm -rf maps
  expect_status 0 wattif replay "${@:2}" --machine machine.yaml --placement "$1" --write-placement maps
  cat maps/job? | od -An -v -td4 | xargs
}

expect_servers() {
  expect_equal "$1" "$(servers "$1" "${@:3}")" "$2"
}

eight=allreduce:ranks=8
expect_servers linear "0 2 1 3 4 6 5 7" $eight
expect_servers linear:nodes_per_router=1 "0 2 4 6 8 10 12 14" $eight
expect_servers linear:level=core "0 2 1 3" incast:ranks=1 incast:ranks=3
expect_servers linear "0 1 3 4" incast:ranks=1 incast:ranks=3
expect_servers linear:level=router "0 4 6 5" incast:ranks=1 incast:ranks=3
expect_servers round-robin "0 1 4 5 8 9 12 13" $eight
expect_servers round-robin:level=node "0 2 4 6 8 10 12 14" $eight
expect_servers round-robin:level=node,over=group "0 2 8 10 1 3 9 11" $eight
expect_servers round-robin:level=router "0 2 1 3 8 10 9 11" $eight
expect_servers spread:level=router "0 2 1 3 8 10 9 11" $eight
expect_servers block "0 2 4 6 1 3 5 7" halo2d:dims=4x2
expect_servers block:grid=4x2,block=1x2 "0 1 4 5 2 3 6 7" $eight
expect_servers block:grid=4x2,block=2x1,superblock=1x2 "0 2 4 6 1 3 5 7" $eight

all=allreduce:ranks=16
for level in core node router; do
  shuffled=$(servers random:level=$level $all)
  expect_equal "sorted servers" "$(xargs -n1 <<<"$shuffled" | sort -n | xargs)" "$(seq 0 15 | xargs)"
  expect_equal "the same seed" "$(servers random:level=$level $all)" "$shuffled"
  [[ $(servers random:level=$level,seed=3 $all) != "$shuffled" ]] || fail "the seed has no effect"
done
expect_equal "distances on a node" \
  "$(servers random:level=node $all | xargs -n2 | awk '{ print $2 - $1 }' | sort -u)" 2

# A machine of open size grows to what the placement needs.
expect_status 0 wattif replay $eight --machine fattree --placement linear:nodes_per_router=2 \
  --placement linear --json
expect_json '[.what_ifs[] | .placement, .machine.nodes] == ["linear:nodes_per_router=2", 64, "linear", 16]'

refuse() {
  expect_refusal "$1" wattif replay $all --machine machine.yaml --placement "${@:2}"
}
refuse "neither a file nor a placement" lineal
refuse "no setting 'over'" random:over=group
refuse "do not fit" linear:nodes_per_router=1
refuse "which has 2" linear:nodes_per_router=3
refuse "something larger" round-robin:level=router,over=node
refuse "need the grid" block
refuse "need the grid" block:grid=3x3
refuse "does not divide" block:grid=4x4,block=3
refuse "give block too" block:grid=4x4,superblock=2
refuse "one placement" linear --placement random --write-placement maps
