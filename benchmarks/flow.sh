#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# flow.sh BUILD: the flow model's speed beside SimGrid's plain model, and how far its predictions
# are from the packet model's.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/support/reference.sh
source "$SOURCE/tests/support/reference.sh"

# write_simgrid_case KIND X Y Z: a torus, and a time-independent trace for each of its ranks.
write_simgrid_case() {
  cat >torus.xml <<XML
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="torus" prefix="n" suffix="" radical="0-$(($2 * $3 * $4 - 1))" speed="1Gf" bw="10GBps"
           lat="100ns" sharing_policy="SPLITDUPLEX" topology="TORUS" topo_parameters="$2,$3,$4"/>
</platform>
XML
  awk -v kind="$1" -v dims="$2 $3 $4" 'BEGIN {
    split(dims, length_of)
    for (rank = 0; rank < length_of[1] * length_of[2] * length_of[3]; rank++) {
      file = rank ".txt"
      print "n" rank >"hosts"
      print file >"list"
      print rank, "init" >file
      if (kind == "alltoall") print rank, "alltoall 65536 65536 6 6" >file
      for (step = 0; kind != "alltoall" && step < 10; step++) {
        print rank, "compute", int(1e6 + (kind == "uneven" ? 1e5 * rand() : 0)) >file
        for (call = 0; call < 12; call++) {
          d = 1 + int(call % 6 / 2)
          stride = d == 1 ? 1 : d == 2 ? length_of[1] : length_of[1] * length_of[2]
          here = int(rank / stride) % length_of[d]
          there = (here + (call % 2 ? length_of[d] - 1 : 1)) % length_of[d]
          print rank, call < 6 ? "irecv" : "isend", rank + (there - here) * stride, 0, 262144, 6 >file
        }
        print rank, "waitall" >file
      }
      print rank, "finalize" >file
      close(file)
    }
  }'
}

# compare NAME KIND X Y Z PATTERN
compare() {
  local ours theirs
  local replay=(wattif replay "$6" --machine "$torus" --set "topology.dims=$3x$4x$5" --model flow --json)
  # Before and after SimGrid, so that a slow spell of the machine does not fall on us alone.
  ours=$(best_of 5 "${replay[@]}")
  write_simgrid_case "$2" "$3" "$4" "$5"
  theirs=$(best_of 1 smpirun -np $(($3 * $4 * $5)) -platform torus.xml -hostfile hosts -replay list \
    --cfg=smpi/host-speed:1Gf --cfg=smpi/privatization:no --cfg=contexts/stack-size:128 \
    --cfg=network/model:CM02 --cfg=network/crosstraffic:0 --cfg=network/TCP-gamma:0 \
    --cfg=smpi/alltoall:basic_linear)
  theirs="${theirs% *} $(sed -n 's/.*Simulation time //p' err)"
  ours=$({ echo "$ours" && best_of 5 "${replay[@]}"; } | sort -g | head -1)
  echo "$1 ${ours% *} $(predicted) $theirs"
}

ulimit -n 8192
{
  compare halo-512 even 8 8 8 "$(halo 8 10)"
  compare uneven-halo-4096 uneven 16 16 16 "$(halo 16 10),imbalance=10%"
  compare alltoall-128 alltoall 8 4 4 alltoall:ranks=128,bytes=64KiB,algorithm=linear,iterations=1,compute=0
} >rows
status=0
awk 'BEGIN {
  print "The flow model beside SimGrid, in CPU seconds and predicted milliseconds"
  printf "%-17s %8s %7s %9s %10s %10s\n", "case", "SimGrid", "wattif", "speed-up", "SimGrid ms", "wattif ms"
} {
  printf "%-17s %8.2f %7.3f %8.1fx %10.3f %10.3f\n", $1, $4, $2, $4 / $2, 1000 * $5, 1000 * $3
  missed += $4 / $2 < 20
} END {
  print "the target is 20x for each:", missed ? "MISSED" : "met"
  exit missed > 0
}' rows || status=1

if [[ -e $SHARED/tracer/data/generated-traces.tar.gz ]]; then
  tar xzf "$SHARED/tracer/data/generated-traces.tar.gz"
  printf '\nThe flow model against the packet model\n%-19s %-17s %10s %9s %8s\n' \
    trace network difference "packet s" "flow s"
  for trace in heavy-halo-512 heavy-alltoall-128 stencil4d-64; do
    for conf in torus-512.conf dfly.conf fattree-512.conf; do
      printf '%s %s' $trace $conf
      for model in packet flow; do
        cost=$(best_of 1 wattif replay "$(reference_trace $trace)" \
          --machine "$(reference_conf $conf)" --model $model --json)
        printf ' %s %s' "${cost% *}" "$(predicted)"
      done
      echo
    done
  done | awk '{ printf "%-19s %-17s %+9.1f%% %9.2f %8.2f\n", $1, $2, 100 * ($6 / $4 - 1), $3, $5 }'
fi
exit $status
