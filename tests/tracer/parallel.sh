#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Under mpirun, traceR prints and writes what it does alone.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_shared tracer/data/examples
need_command mpirun.openmpi

# run NAME [LAUNCHER...]
run() {
  local name=$1
  shift
  expect_status 0 env -C "$SHARED/tracer/data/examples/$example" "$@" traceR --sync=$((1 + $# / 3)) \
    --timer-frequency=40 --lp-io-dir="$PWD/$name" -- "../conf/$network.conf" tracer_config
  grep -vF "Running Time" out >"$name/lines"
  mv err "$name/warnings"
}

while read -r example network processes; do
  run alone
  run divided mpirun.openmpi -np "$processes" </dev/null
  diff -r alone divided || fail "$example on $network differs on $processes processes"
done <<END
jacobi2d-bigsim torus 3
jacobi2d-bigsim dfly 2
stencil4d-otf fattree 2
END
