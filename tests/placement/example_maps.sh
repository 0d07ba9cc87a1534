#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The maps of TraceR's examples are read, and are what wattif writes for consecutive servers.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_shared tracer/data/examples

jobs=(allreduce:ranks=64 allreduce:ranks=32)
machine=(--machine fattree --set topology.nodes_per_switch=4 --set node.ranks=2 --set node.order=deal)
for example in "$SHARED"/tracer/data/examples/{stencil4d-otf,jacobi2d-bigsim}; do
  expect_status 0 wattif replay "${jobs[@]}" "${machine[@]}" --write-placement default
  expect_status 0 wattif replay "${jobs[@]}" "${machine[@]}" --placement "$example" --write-placement read
  for file in global_map.bin job0 job1; do
    cmp "$example/$file" default/$file
    cmp "$example/$file" read/$file
  done
done
