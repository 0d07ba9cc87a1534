#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# TraceR's own examples run unchanged, with the command line of its manual, on its four networks.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_shared tracer/data/examples
need_command jq
examples=$SHARED/tracer/data/examples

for example in jacobi2d-bigsim stencil4d-otf; do
  for network in torus dfly fattree hypreX_expressMesh; do
    expect_status 0 env -C "$examples/$example" traceR --sync=3 --nkp=16 --extramem=100000 \
      --max-opt-lookahead=1000000 --timer-frequency=1000 -- "../conf/$network.conf" tracer_config
    expect_equal "result lines" "$(grep -cE '^Job [01] Time 0\.[0-9]{6} s$' out)" 2
    expect_text out "[ 1 0 : time at task 0/"
    ! grep -F "never ran" err || fail "$example left tasks out on $network"
  done
  predicted=$(awk '$3 == "predicted" { print $4 }' out)
  mv out lines
  expect_status 0 env -C "$examples/$example" wattif replay tracer_config --json \
    --machine "../conf/$network.conf"
  expect_equal "wattif replay's prediction" \
    "$(jq '.jobs[].predicted_seconds' out | awk '{ printf "%.12f\n", $1 }')" "$predicted"
done
expect_text lines "Job 1 - ranks 32, trace folder traces-32/traces.otf2, rank file job1, iters 1"
expect_text lines "[ 0 0 : Begin TRACER_WallTime_Loop 0.00001"
expect_equal "region lines" "$(grep -cE ': (Begin|End) TRACER_' lines)" 8

facts='[.format, .ranks, .events, .receives, .sends, .bytes_sent,
  ((.compute_seconds + .mpi_seconds, .span_seconds) * 1e10 | round)] | join(" ")'
expect_status 0 wattif trace "$examples/jacobi2d-bigsim/traceJ0" --json
expect_equal traceJ0 "$(jq -r "$facts" out)" "bigsim 64 13910 3794 2552 571472 467536449 28316480"
expect_status 0 wattif trace "$examples/jacobi2d-bigsim/traceJ1/bgTrace" --json
expect_equal traceJ1 "$(jq -r "$facts" out)" "bigsim 32 6941 1881 1279 368800 223391056 22940378"

has_feature scotch || exit 0
jacobi=$examples/jacobi2d-bigsim/traceJ0
expect_status 0 wattif replay "$jacobi" --machine torus --directive 'E 0 no_such_task 1' \
  --placement random --placement optimise --json
expect_text err "no task or mark is named no_such_task"
expect_equal "whether optimise beats random" \
  "$(jq '[.what_ifs[].jobs[0].predicted_seconds] | .[1] < .[0]' out)" true
