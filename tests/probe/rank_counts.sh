# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Each rank's page faults are the pages that it touches, with and without those inside MPI.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command jq
# On a busy machine, half a million polls that each give the core away take minutes.
export OMPI_MCA_mpi_yield_when_idle=0
pages=("$(program profiled)" pages)

# expect_about WHAT ACTUAL EXPECTED SLACK
expect_about() {
  (($2 >= $3 - $4 && $2 <= $3 + $4)) || fail "$1 are $2, not $3"
}

# The library's own faults differ a little from run to run: by a few in its helper threads, which
# count as outside MPI, and by more in its calls.
expect_more_faults() {
  local rank outside all
  for rank in 0 1; do
    outside=$(($(of_rank $rank "" page-faults_outside_mpi) - few_outside[rank]))
    all=$(($(of_rank $rank "" page-faults) - few[rank]))
    expect_about "rank $rank's further faults outside MPI" "$outside" $(((2 + rank) * 3000)) "$1"
    expect_about "all its further faults" "$all" $(((2 + rank) * 3000 + 5000)) 150
  done
}

note_few_faults() {
  few=("$(of_rank 0 "" page-faults)" "$(of_rank 1 "" page-faults)")
  few_outside=("$(of_rank 0 "" page-faults_outside_mpi)" "$(of_rank 1 "" page-faults_outside_mpi)")
}

measure 0 --events page-faults -- "$mpirun" -np 2 "${pages[@]}" 1 1 0
[[ $(of_rank 0 "" page-faults) != null ]] || skip "page faults cannot be counted here"
note_few_faults
# The trace's buffers take many pages, none of which are the program's.
measure 0 --events page-faults --trace trace -- "$mpirun" -np 2 "${pages[@]}" 3001 5001 20000
expect_more_faults 8
expect_json "$(of_rank 0 "" cpu_seconds_outside_mpi) < $(of_rank 0 "" cpu_seconds)"

expect_status 0 "$mpirun" -np 2 wattif run -- "${pages[@]}" 1 1 0
show_last
note_few_faults
expect_status 0 "$mpirun" -np 2 wattif run -- "${pages[@]}" 3001 5001 0
show_last
expect_more_faults 20 # loading the program counts too

# The calls of every thread are inside MPI.
measure 0 --events page-faults -- "$mpirun" -np 2 "${pages[0]}" worker 0 5000
expect_json "$(of_rank 0 "" page-faults) > 5000"
expect_json "$(of_rank 0 "" page-faults_outside_mpi) < ${few_outside[0]} + 2500"

# With events that nobody has asked for, many calls are not worth the readings.
measure 0 -- "$mpirun" -np 2 "${pages[@]}" 3000 1 500000
expect_json "$(of_rank 0 "" page-faults) > 6000"
expect_equal "faults outside MPI" "$(of_rank 0 "" page-faults_outside_mpi)" null
expect_text out "name the events with --events"
