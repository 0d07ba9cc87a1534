# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The profile's calls, bytes and times are those that the programs are known to have.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command jq
export OMPI_MCA_odls_base_sigkill_timeout=0

for rank in 0 1; do
  cat <<END
$rank Bcast 1 $([[ $rank == 0 ]] && echo 200 || echo -) 100
$rank Finalize 1 - -
$rank Get 1 - 32
$rank Init 1 - -
$rank Iprobe 9 - -
$rank Irecv 3 - $((3 * 4 * (11 - rank)))
$rank Isend 3 $((3 * 4 * (10 + rank))) -
$rank Put 1 24 -
$rank Recv_init 1 - -
$rank Request_free 2 - -
$rank Send 1 - -
$rank Send_init 1 - -
$rank Startall 5 140 140
$rank Waitall 8 - -
$rank Win_allocate 1 - -
$rank Win_fence 2 - -
$rank Win_free 1 - -
END
done | LC_ALL=C sort >expected

# shellcheck disable=SC2016 # the inner shell expands it
measure 0 -- sh -c '"$@" && ls "$WATTIF_PROBE_SPOOL"' - \
  "$mpirun" -np 2 "$(program profiled)" bytes
list_profile | diff expected - || fail "the profile differs"
expect_json '.metrics.mpi_calls.value == 2 * 42'
expect_json '.metrics.mpi_bytes_sent.value == 200 + 252 + 2 * (24 + 140)'
expect_text out "$([[ $abi == mpich ]] && echo "MPICH Version: " || echo "Open MPI v")"
expect_equal "the number of pieces" "$(grep -c '\.piece$' printed)" 2
expect_equal "the number of traces" "$(grep -c '\.rank$' printed || true)" 0

expect_status 0 "$mpirun" -np 2 wattif run -- "$(program profiled)" bytes
show_last
list_profile | diff expected - || fail "the profile differs inside the launcher"

measure 0 -- "$mpirun" -np 2 "$(program profiled)" waiting
waited=$(of_rank 1 MPI_Sendrecv wall_seconds)
expect_json "0.199 < $waited and $waited < 1.01 * $(<printed)"
expect_json "$(of_rank 1 "" mpi_seconds) == $waited"
expect_json "$(of_rank 0 "" wall_seconds_outside_mpi) > 0.199"

# The threads end before the rank reports.
measure 0 -- "$mpirun" -np 1 --bind-to none "$(program threads)"
list_profile >listed
expect_text listed "0 Irecv 6004 - $((1500 * 4 * (1 + 2 + 3 + 4) + 4 * 4))"
expect_text listed "0 Isend 6000 $((1500 * 4 * (1 + 2 + 3 + 4))) -"
expect_text listed "0 Iprobe 100000 - -"

# What a killed rank did is missing, and not 0. One that aborts or exits has reported.
for ending in kill abort exit; do
  wattif run -- "$mpirun" -np 1 "$(program exchange)" 5 "$ending" >out 2>err || true
  show_last
  expect_text err "1 of 1 ranks did not report"
  calls=$(of_rank 0 "" mpi_calls)
  case $ending in
    kill) expect_equal "a killed rank's calls" "$calls" null ;;
    abort) expect_equal "an aborting rank's calls" "$calls" 8 ;;
    exit) expect_equal "an exiting rank's calls" "$calls" 7 ;;
  esac
done

# shellcheck disable=SC2016
measure 0 -- sh -c '/bin/true; ls "$WATTIF_PROBE_SPOOL"'
expect_equal "what processes without MPI leave" "$(grep -vc '^orders$\|\.claim$' printed || true)" 0
