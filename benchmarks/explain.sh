#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# explain.sh BUILD: keeping an explanation's account adds under 50% to a replay's CPU time.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"

program=$BUILD/benchmarks/bin/explain_cost
status=0
printf '%-64s %-9s %-6s %7s %6s\n' workload machine model plain added
while read -r workload machine model; do
  times=$("$program" "$workload" "$machine" "$model")
  awk -v name="$workload" -v machine="$machine" -v model="$model" '{
    added = 100 * ($2 - 1)
    printf "%-64s %-9s %-6s %6.3fs %5.0f%%\n", name, machine, model, $1, added
    exit added >= 50 }' <<<"$times" || status=1
done <<CASES
$(halo 8 3) torus packet
$(halo 16 2) torus flow
halo3d:ranks=4096,bytes=64,compute=10us,iterations=5 torus packet
allreduce:ranks=4096,bytes=8,iterations=3 fattree packet
allreduce:ranks=4096,bytes=8,iterations=3 dragonfly flow
alltoall:ranks=256,bytes=1KiB dragonfly packet
sweep:ranks=1024,bytes=64,compute=1us,iterations=100 torus packet
CASES
((status == 0)) || echo "missed: the target is under 50%"
exit $status
