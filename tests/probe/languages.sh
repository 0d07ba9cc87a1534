# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# C++ and the three Fortran interfaces give the same records, each call once.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command "$(beside_mpicc mpicxx)" "$(beside_mpicc mpifort)" c++ gfortran jq

for rank in 0 1; do
  cat <<END
$rank Init
$rank Comm_dup CREATE_HANDLE(01 - 0 0)
$rank Irecv post
$rank Isend isend(01 $((1 - rank)) 7 12)
$rank Waitall got(01 $((1 - rank)) 7 12)[wildcard=1] sent(7)
$rank Allreduce ALLREDUCE(01 - 24 24)[in_place=1]
$rank Barrier BARRIER(01 - 0 0)
$rank Finalize
END
done >expected

sources=$SOURCE/tests/probe/programs
"$(beside_mpicc mpicxx)" -o ring-CXX "$sources/ring.cpp"
for interface in HEADER MODULE F08; do
  "$(beside_mpicc mpifort)" -w -D"$interface" -o "ring-$interface" "$sources/ring.F90"
done
for ring in ring-*; do
  expect_status 0 wattif run --trace trace -- "$mpirun" -np 2 "./$ring"
  transcribe trace
  diff expected transcript || fail "the records of $ring differ"
done

measure 0 -- "$mpirun" -np 2 ./ring-F08
expect_equal "the profile of Fortran" "$(list_profile | sed -n 's/^1 //p' | paste -sd,)" \
  "Allreduce 1 24 24,Barrier 1 - -,Comm_dup 1 - -,Finalize 1 - -,Init 1 - -,Irecv 1 - 12,$(
  )Isend 1 12 -,Waitall 1 - -"
