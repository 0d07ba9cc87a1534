#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# tracing.sh BUILD_DIR: what tracing adds to an MPI call, beside what EZTrace adds, and what the
# conversion to OTF2 costs afterwards; also what the profile alone adds, and counting inside MPI.
# Fails unless tracing adds under half of what EZTrace does, and the profile less than tracing.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

calls=1000000
repeats=7

give_up() {
  echo "tracing.sh: $*" >&2
  exit 2
}

(($# == 1)) || give_up "usage: tracing.sh BUILD_DIR"
build=$(realpath "$1")
wattif=$build/bin/wattif
loop=$build/benchmarks/bin/tracing_loop
[[ -x $loop ]] || give_up "$loop is missing; build with Open MPI and -DWATTIF_TESTS=ON"
command -v eztrace >/dev/null || give_up "eztrace is not installed"
mpirun=("$(command -v mpirun.openmpi || echo mpirun)" -np 1 --bind-to none)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WATTIF_STORE=$scratch/store/runs.db

# measure FILE COMMAND...: appends the loop's time per call.
measure() {
  "${@:2}" >output 2>&1 || give_up "'${*:2}' failed: $(cat output)"
  grep -oP '^ns_per_call \K.*' output >>"$1"
}

# A busy neighbour can double the time of a run, and never shortens it.
best() {
  sort -g "$1" | sed -n 1p
}

# The launcher's last act is to note the time; the rest of wattif's life is the conversion.
measure_wattif() {
  measure wattif "$wattif" run --trace trace -- \
    bash -c '"$@" && date +%s%N >ended' - "${mpirun[@]}" "$loop" "$1" $calls
  echo $((($(date +%s%N) - $(<ended)) / calls)) >>conversion
  grep -q 'traced 1 rank .*: 1,000,00. MPI calls' output || give_up "calls were lost: $(cat output)"
  trace_bytes=$(du -sb trace | cut -f1)
  rm -r trace
}

echo "Tracing: ns of CPU time per MPI call, 8 bytes to self, best of $repeats runs of $calls calls"
printf '%-22s %7s %8s %8s %7s %8s %12s %11s %11s\n' \
  calls plain profile --events trace EZTrace "added ratio" conversion "bytes/call"
missed=0
for case in blocking:Send,Recv nonblocking:Irecv,Isend,Waitall; do
  kind=${case%:*}
  rm -f plain profile counted wattif eztrace conversion
  # In turns, so that all meet the same disturbances.
  for ((i = 0; i < repeats; i++)); do
    measure plain "${mpirun[@]}" "$loop" "$kind" $calls
    measure profile "$wattif" run -- "${mpirun[@]}" "$loop" "$kind" $calls
    measure counted "$wattif" run --events page-faults -- \
      "${mpirun[@]}" "$loop" "$kind" $((calls / 10))
    measure_wattif "$kind"
    measure eztrace "${mpirun[@]}" eztrace -t openmpi "$loop" "$kind" $calls
    rm -r tracing_loop_trace
  done
  awk -v name="${case#*:}" -v plain="$(best plain)" -v ours="$(best wattif)" \
    -v theirs="$(best eztrace)" -v conversion="$(best conversion)" \
    -v profile="$(best profile)" -v counted="$(best counted)" \
    -v bytes=$((trace_bytes / calls)) 'BEGIN {
      ratio = (ours - plain) / (theirs - plain)
      printf "%-22s %7.0f %8.0f %8.0f %7.0f %8.0f %12.2f %11d %11d\n",
             name, plain, profile, counted, ours, theirs, ratio, conversion, bytes
      exit !(theirs > plain && ratio < 0.5 && profile < ours)
    }' || missed=1
done
echo "added ratio = (trace - plain) / (EZTrace - plain); conversion is wall time after the run"
if ((missed)); then
  echo "MISSED: the added ratio must be under 0.5, and the profile cheaper than the trace" >&2
  exit 1
fi
