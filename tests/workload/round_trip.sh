# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2016
# What the tracer writes for its own test programs replays to the end, whatever the protocols.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"
# shellcheck source=json.sh
source "$SOURCE/tests/workload/json.sh"

for case in messages:2 collectives:3 communicators:3 threads:1 unmodelled:2; do
  name=${case%:*}
  EXPECTED=$PWD/$name.expected expect_status 0 wattif run --trace "$name" -- \
    "$mpirun" -np "${case#*:}" --bind-to none "$(program "$name")"
  sends=$(($(count_events "$name" MPI_SEND) + $(count_events "$name" MPI_ISEND)))
  expect_status 0 wattif trace "$name" --json
  expect_json '.replayable and .sends == $sends and .receives == $sends
    and .bytes_sent == .bytes_received' --argjson sends "$sends"
  mv out summary

  for algorithms in mpich openmpi tracer; do
    for starter in sender receiver; do
      expect_status 0 wattif replay "$name" --machine fattree --json \
        --set mpi.collectives=$algorithms --set mpi.rendezvous=$starter
      expect_json '$summary[0] as $trace | .jobs[0]
        | .messages >= $trace.sends and .bytes >= $trace.bytes_sent
        and (.compute_seconds * .ranks - $trace.compute_seconds | fabs) < 1e-6
        and (.unmodelled_seconds * .ranks - $trace.unmodelled_seconds | fabs) < 1e-6' \
        --slurpfile summary summary
    done
  done
done
expect_text err "kept as fixed delays"
