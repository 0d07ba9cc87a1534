#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# parallel.sh LAUNCHER MOST: a replay prints the same on any number of processes, once.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
launcher=$1 most=$2
# MPI libraries do not free all they allocate.
export ASAN_OPTIONS=detect_leaks=0

attachments() {
  wattif export --format json | jq -e '.[-1].attachments | {traffic, links} | select(.links)'
}

same_on_all() {
  expect_status 0 wattif replay "$@" --json
  mv out alone
  attachments >attached-alone
  for ((processes = 2; processes <= most; processes++)); do
    expect_status 0 "$launcher" -np $processes wattif replay "$@" --json
    cmp alone out || fail "$processes processes differ from one on: $*"
    attachments | cmp attached-alone || fail "$processes processes store other loads on: $*"
  done
}

# Long latencies make few windows, which matters where processes outnumber cores.
same_on_all halo3d:ranks=27,bytes=80KiB,iterations=2,compute=5us,imbalance=50% \
  permutation:ranks=20,bytes=16KiB,background=yes --machine dragonfly --machine fattree \
  --set topology.nodes_per_switch=2 --set topology.group_size=4 --set link.latency=1us \
  --set link.packet=16KiB

same_on_all halo3d:ranks=27,bytes=80KiB,compute=5us --machine torus --set link.latency=5us \
  --set link.packet=64KiB --seeds 1 \
  --noise periodic:every=20us,length=2us+poisson:every=30us,length=3us,shape=exponential

# Each process keeps only its own ranks' operations, and other ones under each placement.
if [[ -e $SHARED/tracing/traces/collectives-10 ]]; then
  same_on_all "$SHARED/tracing/traces/collectives-10" --machine torus --set link.latency=5us \
    --set link.packet=64KiB --placement linear --placement random
fi

expect_status 2 "$launcher" -np 2 wattif replay halo3d:ranks=27 --machine torus --set topology.dims=2x2
expect_equal "how often the cause is given" "$(grep -c 'do not fit' err)" 1

expect_status 0 "$launcher" -np 2 wattif replay halo3d:ranks=27 --machine torus --model flow --json
expect_equal "the jobs" "$(jq '.jobs | length' out)" 1
expect_text err "only one of the 2 processes works"
