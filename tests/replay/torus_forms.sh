#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Both models give the closed forms of a halo and an all-to-all on a torus within 1%.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# near SECONDS ARGUMENT...
near() {
  local expected=$1
  shift
  expect_status 0 wattif replay "$@" --machine "$SOURCE/examples/machines/torus.yaml" --json
  jq -e ".jobs[0].predicted_seconds / ($expected) | . > 0.99 and . < 1.01" out >/dev/null ||
    fail "'$*' gives $(jq '.jobs[0].predicted_seconds' out), not $expected"
}

halo=halo3d:ranks=512,bytes=256KiB
for model in flow packet; do
  near "2 * (1e-3 + 262144 / 10e9 + 100e-9)" $halo,iterations=2,compute=1ms --model $model
  near "2 * (262144 / 10e9 + 100e-9)" $halo,iterations=2,compute=0 --model $model --set mpi.eager_limit=1MiB
done

# The busiest link of a ring of 8 carries 1 + 2 + 3 + 4 flows for each of the 16 rings.
near "160 * 65536 / 10e9" alltoall:ranks=128,bytes=64KiB,algorithm=linear,iterations=1,compute=0 \
  --set topology.dims=8x4x4 --model flow
