# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# traced.sh ABI: named regions are in the trace, well nested and bounded, and take the blame.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"
need_command jq

# trace CLOCK [ARGUMENT]: leaves a line of location and path for each visit in the file paths.
trace() {
  expect_status 0 wattif run --quiet --trace t --trace-clock "$1" -- \
    "$mpirun" -np 2 "$(program region_traced)" "${@:2}"
  expect_clean t
  otf2-print t/traces.otf2 | awk -F'"' '
    { split($1, word, " "); at = word[2] }
    /^ENTER/ { path[at] = path[at] "/" $2; print at, path[at] }
    /^LEAVE/ && !sub("/" $2 "$", "", path[at]) { exit 1 }
    END { for (at in path) if (path[at] != "") exit 1 }' >paths || fail "the regions do not nest"
}

# expect_visits PATTERN LEAST [MOST]
expect_visits() {
  local count
  count=$(grep -cx "$1" paths || true)
  ((count >= $2 && count <= ${3:-$2})) || fail "$count visits to $1"
}

for clock in wall cpu; do
  trace $clock
  expect_visits "[01] /inside" 2
  expect_visits "[01] /TRACER_Loop/solve" 6
  expect_visits "[01] /TRACER_Loop/meet/MPI_Barrier" 6
  expect_visits ".*" 36
done

# Rank 1 computes for 20 ms before the loop and 73 ms in it, of which rank 0 waits for 57 ms.
# The naps that follow "solve" are no work, and take none of the blame.
expect_status 0 wattif replay t --machine fattree --explain --json
expect_json '.jobs[0].predicted_seconds | . > 0.092 and . < 0.1'
expect_json '.explanation.waiting.collective | .ranks[0].rank == 1
             and .regions[0].name == "solve" and (.regions[0].seconds / 0.057 - 1 | fabs) < 0.1'
expect_status 0 wattif replay t --machine fattree --iterations 3 --json
expect_json '.jobs[0].predicted_seconds | . > 0.237 and . < 0.255'

# The work after a nap is not thinned out, and even the shortest sleep is seen in its own region.
trace cpu doze
expect_visits ". /brief" 2
winks=$(otf2-print t/traces.otf2 | grep -A1 '^LEAVE.*"wink"' | grep -c wattif:off_cpu || true)
((winks >= 10)) || fail "$winks of 40 short sleeps were seen"

trace wall at_finalize
expect_visits ". /outer/not_ended/MPI_Barrier" 2
expect_visits ". /user:mpi_finalize" 2
expect_visits ". /at_finalize" 2
expect_visits ". /MPI_Finalize" 2
expect_visits ". /worker" 2
expect_visits ". /long" 2
expect_visits ".*\(no_mpi\|never_begun\|before_init\|after_finalize\).*" 0
expect_visits ". /tiny" 60 2500
expect_visits ". /TRACER_tiny" 2048 2500
expect_visits ". /poll" 2 4000
expect_status 0 wattif replay t --machine fattree --explain
