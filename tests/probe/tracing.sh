# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What the tests of the tracer share. Their first argument is the ABI.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

export OMPI_MCA_pml=ob1 # spares each launch the search for networks

abi=$1
mpicc=$(sed -n "s/^$abi //p" "$BUILD/tests/probe/wrappers.txt")

# beside_mpicc NAME: the tool of the same installation, such as mpirun.mpich for mpirun.
beside_mpicc() {
  local name
  name=$(basename "$mpicc")
  echo "$(dirname "$mpicc")/${name/mpicc/$1}"
}

mpirun=$(beside_mpicc mpirun)
need_command "$mpirun" otf2-print

program() {
  echo "$BUILD/tests/bin/$1-$abi"
}

# expect_clean DIR: OTF2's own tool has nothing to complain of.
expect_clean() {
  otf2-print --silent --warnings-as-errors "$1/traces.otf2" >printed 2>complaints ||
    fail "otf2-print rejects $1: $(cat complaints)"
  [[ ! -s complaints ]] || fail "otf2-print warns of $1: $(cat complaints)"
}

# transcribe DIR: checks the archive, and leaves the files transcript and totals.
transcribe() {
  local python
  expect_clean "$1"
  for python in python3 /usr/bin/python3; do
    if "$python" -c 'import otf2' 2>/dev/null; then
      "$python" "$SOURCE/tests/probe/transcript.py" "$1/traces.otf2" >transcript 2>totals ||
        fail "$1 does not hang together: $(cat totals)"
      return
    fi
  done
  skip "the Python bindings of OTF2 are not installed"
}

# count_events DIR KIND
count_events() {
  otf2-print "$1/traces.otf2" | grep -c "^$2 " || true
}

# measure STATUS ARGUMENT...: `wattif run`, which leaves the program's output in the file printed,
# and the run in the file out.
measure() {
  expect_status "$1" wattif run "${@:2}"
  show_last
}

show_last() {
  mv out printed
  wattif show last --json >out
}

# of_rank RANK PART NAME: the value in the file out, or null. PART is "" for the whole rank.
of_rank() {
  jq --argjson rank "$1" --arg part "$2" --arg name "$3" \
    'first(.values[] | select(.rank == $rank and (.part // "") == $part and .name == $name)
           | .value) // null' out
}

# The profile in the file out: a line of rank, function, calls, bytes sent and received.
list_profile() {
  jq -r '[.values[] | select(.kind == "mpi" and .rank != null)] | group_by([.rank, .part])[]
         | (map({(.name): .value}) | add) as $of
         | "\(.[0].rank) \(.[0].part[4:]) \($of.visits) \($of.bytes_sent // "-")"
           + " \($of.bytes_received // "-")"' out | LC_ALL=C sort
}
