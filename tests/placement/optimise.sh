#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# optimise recovers 80% of what a shuffled halo loses, and gives the same seats every time.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

halo=halo3d:ranks=216,bytes=128KiB
expect_recovery() {
  expect_status 0 wattif replay $halo "$@" --placement linear --placement block --json
  local by_hand
  by_hand=$(jq '[.what_ifs[].jobs[0].predicted_seconds] | min' out)
  expect_status 0 wattif replay $halo,shuffle=1 "$@" --placement random --placement optimise --json
  expect_json "[.what_ifs[].jobs[0].predicted_seconds] | (.[0] - .[1]) / (.[0] - $by_hand) >= 0.8"
}
expect_recovery --machine torus
expect_recovery --machine torus --set node.ranks=8
expect_recovery --machine fattree --set topology.nodes_per_switch=8 --set topology.taper=4
expect_recovery --machine dragonfly --set topology.nodes_per_switch=4 --set topology.group_size=6

# Jobs of every kind, which share routers. Reading the maps back checks that no seat is taken twice.
jobs=(allreduce:ranks=23 incast:ranks=1 "sweep:ranks=30,background=yes" alltoall:ranks=40 incast:ranks=9)
machine=(--machine dragonfly --set topology.nodes_per_switch=3 --set node.ranks=2)
for folder in first second; do
  expect_status 0 wattif replay "${jobs[@]}" "${machine[@]}" --placement optimise:effort=0.1 \
    --write-placement $folder
done
diff -r first second
expect_status 0 wattif replay "${jobs[@]}" "${machine[@]}" --placement first
