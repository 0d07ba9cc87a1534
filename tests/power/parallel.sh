# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# parallel.sh LAUNCHER: two processes find the plan and the joules that one does.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
# MPI libraries do not free all they allocate.
export ASAN_OPTIONS=detect_leaks=0

replay=(wattif replay "halo2d:ranks=12,bytes=1KiB,iterations=3,compute=100us,imbalance=100%"
  "permutation:ranks=4,bytes=1KiB,compute=50us,background=yes" --plan-clocks --json
  --machine "$SOURCE/examples/machines/powered.yaml" --set node.ranks=2 --set link.latency=20us
  --set topology.nodes_per_switch=2)
expect_status 0 "${replay[@]}"
expect_json '.clock_plan | .replays > 2 and .saving_share > 0 and .slowdown_share <= 0.01'
mv out alone
expect_status 0 "$1" -np 2 "${replay[@]}"
cmp alone out || fail "two processes differ from one"
