#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# One program under share run: what it sees, how it ends, and what is kept.
# shellcheck source=tests/cores/lib.sh
source "$SOURCE/tests/cores/lib.sh"

GOMP_SPINCOUNT=infinite expect_status 0 wattif share run --name one --tag a=b -- env
expect_text out OMP_WAIT_POLICY=passive
expect_text out "OMP_NUM_THREADS=$(nproc)"
! grep -E 'GOMP_SPINCOUNT|libwattif' out || fail "it spins, or something was preloaded"
expect_status 0 wattif show one --json
expect_json '.exit_status == 0 and .metrics.held_cpu_seconds.value > 0'
OMP_NUM_THREADS=7 expect_status 0 wattif share run --quiet printenv OMP_NUM_THREADS
expect_equal "the output" "$(cat out err)" 7

# A launcher's ranks are not asked to report, and must not each take all CPUs.
ln -s "$(type -P env)" mpirun
expect_status 0 wattif share run ./mpirun
! grep -E 'MPI rank|^OMP_NUM_THREADS' out err || fail "a launcher is not treated as one"

expect_status 3 wattif share run sh -c 'exit 3'
expect_status 143 wattif share run sh -c 'kill $$'
expect_status 127 wattif share run ./absent
expect_status 126 wattif share run ./job.sh
expect_status 125 wattif share run
expect_status 125 wattif share run --policy ispeed true
expect_text err "choose demand or equal"
expect_refusal "takes only options" wattif share status now
expect_refusal "did you mean 'status'" wattif share statsu

expect_status 0 wattif share run wattif share run wattif share status --json
expect_json '.programs | length == 1'
expect_text err "within another"

start told
kill -TERM $!
expect_status 143 wait $!
rm told.on
