# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A program that ends badly keeps its status, and leaves a trace marked with the reason.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

exchange=$(program exchange)

# expect_incomplete DIR REASON
expect_incomplete() {
  expect_text err "the trace is incomplete: $2"
  expect_clean "$1"
  otf2-print -A "$1/traces.otf2" >anchor
  expect_text anchor WATTIF::INCOMPLETE
  expect_text anchor "$2"
}

expect_status 137 wattif run --trace killed -- "$exchange" 20000 kill
expect_incomplete killed "rank 0 crashed or was killed"
(($(count_events killed MPI_SEND) > 18000)) || fail "more than one buffer was lost"

expect_status 7 wattif run --trace aborted -- "$exchange" 5 abort
expect_incomplete aborted "rank 0 called MPI_Abort with code 7"
expect_equal "the sends before the abort" "$(count_events aborted MPI_SEND)" 5

expect_status 0 wattif run --trace partial -- \
  "$mpirun" -np 1 "$exchange" : -np 1 env -u LD_PRELOAD "$exchange"
expect_incomplete partial "rank 1 left no record"

# Neither an incomplete trace nor the lack of one replaces what was there.
expect_status 0 wattif run --trace good -- "$exchange" 2
wattif run --trace good -- "$exchange" 3 exit 2>err || true
expect_incomplete good/incomplete "rank 0 exited without calling MPI_Finalize"
expect_text err "the earlier trace in good is kept"
expect_status 1 wattif run --trace good -- false
expect_text err "the earlier trace in good is kept"
expect_equal "the earlier trace's sends" "$(count_events good MPI_SEND)" 2
expect_status 0 wattif run --trace good -- "$exchange" 4
[[ ! -e good/incomplete ]] || fail "the incomplete trace outlived a complete one"

# Past its file size limit the kernel would kill the program. Open MPI 5's shared memory is a
# larger file still.
export OMPI_MCA_btl=self
expect_status 0 wattif run --trace limited -- bash -c "ulimit -f 10000; exec $exchange 1000000"
expect_text out finished
expect_incomplete limited "rank 0 stopped recording: cannot write to the spool: File too large"
