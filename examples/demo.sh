#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# demo.sh BUILD: measures examples/heat.c and predicts it on several networks, then tries
# patterns, placements, a sweep, a noise study, saving energy and sharing workers, and ends with
# a report of it all.
set -euo pipefail
build=$(realpath "$1") examples=$(realpath "$(dirname "$0")")
if [[ ! -x $build/examples/heat ]]; then
  echo "The demo needs Open MPI or MPICH, and the build found neither." >&2
  exit 1
fi
launcher=$(<"$build/examples/launcher")
export PATH=$build/bin:$PATH
# Open MPI otherwise refuses root, and more ranks than cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
mkdir -p "$build/demo"
cd "$build/demo"
export WATTIF_STORE=$PWD/runs.db
rm -rf "$WATTIF_STORE"*

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

show wattif doctor
show wattif run --name one-rank --repeat 3 --quiet -- "$launcher" -np 1 ../examples/heat
show wattif run --name two-ranks --repeat 3 -- "$launcher" -np 2 ../examples/heat
show wattif compare one-rank two-ranks
show wattif history two-ranks
show wattif run --quiet --trace heat -- "$launcher" -np 2 ../examples/heat
show wattif trace heat
show wattif replay heat --machine torus --set link.bandwidth=1Gbit/s --explain --name heat-on-1Gbit
show wattif replay heat --machine fattree --machine dragonfly --machine torus --machine ethernet \
  --set topology.nodes_per_switch=1
show wattif replay heat --machine torus --vary link.bandwidth=100Mbit/s,1Gbit/s,10Gbit/s,100Gbit/s
show wattif replay halo3d:ranks=512,bytes=256KiB,iterations=2,compute=100us --machine fattree \
  --set topology.taper=4 --placement linear --placement block --placement random
show wattif replay halo3d:ranks=64,iterations=10 permutation:ranks=64,background=yes \
  --machine fattree --set topology.taper=4 --placement round-robin
show wattif replay sweep:ranks=16,iterations=4,compute=50us,bytes=300KiB,imbalance=50% \
  --machine torus --explain --name wavefront
show wattif calibrate --output here.yaml -- "$launcher" -np 2
show wattif replay heat --machine here.yaml --set node.ranks=2
show "$launcher" -np 2 wattif bench sort --size 2000000
cat >sort.yaml <<YAML
command: wattif bench sort --size {size}
parameters:
  size: {from: 100000, to: 1600000, factor: 2}
repeat: 5
warmup: 0
YAML
show wattif sweep sort.yaml
rm -f sort-noise-extrap.yaml
show wattif noise study --repeat 5 -- wattif bench sort --size 500000
show wattif noise sample --duration 1s --name here
show wattif replay barrier:ranks=256,compute=1ms,iterations=20 --machine fattree --noise here
show wattif run --name slack --knob threads=1 --policy slack -- "$launcher" -np 2 ../examples/heat
show wattif tune --dry-run --knob threads,wait --max-slowdown 5% -- ../examples/heat
cp "$examples/machines/powered.yaml" .
show wattif replay halo3d:ranks=512,compute=10ms,imbalance=60%,bytes=4KiB --machine powered.yaml \
  --set node.ranks=8 --plan-clocks
show wattif share simulate "$examples/contexts.yaml"
show wattif run --name pool -- ../examples/share_pool
wattif share run --quiet -- sleep 1 &
show wattif share run --quiet -- wattif share status
wait
show wattif list
show wattif report --output "$PWD/report.html" || true # a build without D3 says how to get it
