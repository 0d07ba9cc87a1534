# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# LAMMPS' sends and bytes equal what Open MPI's own monitoring counts, on one host or across two.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

melt=/usr/share/lammps/examples/melt/in.melt
need_command lmp
[[ -e $melt ]] || skip "LAMMPS' examples are not installed"

hosts=$2
need_hosts "$hosts"

expect_status 0 "${on_hosts[@]}" wattif run --trace "melt, traced" -- "$mpirun" -np 2 -x HOME \
  --mca pml ob1,monitoring --mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3 \
  --mca pml_monitoring_filename "$PWD/counted" lmp -in "$melt" -log none
expect_text out "Total wall time"
expect_text err "traced 2 ranks on $hosts host"
expect_text err "next: wattif replay 'melt, traced'"
transcribe "melt, traced"
expect_equal "the number of nodes" \
  "$(otf2-print -G "melt, traced/traces.otf2" | grep -c 'Class: "node"')" "$hosts"

counted=$(awk '$1 == "E" { bytes += $4; sends += $6 } END { print sends, bytes }' counted.*.prof)
traced=$(grep -o 'send([^)]*' transcript | awk '{ bytes += $4 } END { print NR, bytes }')
((${counted% *} > 2000)) || fail "the monitoring counted only $counted"
expect_equal "the count of sends and bytes" "$traced" "$counted"
