#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# starpu.sh BUILD: two equal codes on real StarPU that start with three workers and one.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
split=$BUILD/benchmarks/bin/starpu_split
if [[ ! -x $split ]]; then
  echo "starpu: skipped, since StarPU was not found"
  exit 0
fi
export STARPU_HOME=$PWD STARPU_NCPU=4 STARPU_NCUDA=0 STARPU_NOPENCL=0 STARPU_WORKERS_NOBIND=1
export STARPU_SILENT=1
unset WATTIF_SHARE_POLICY

for _ in 1 2 3; do
  for policy in none ispeed default; do
    timeout 60 "$split" "$policy" >>"$policy.seconds"
  done
done
median() {
  sort -n "$1.seconds" | sed -n 2p
}
echo "StarPU contexts that start 3:1, median of 3 (best possible: 1.5 s; target: within 10%)"
printf '  %-14s %s s\n' "no balancing" "$(median none)" ispeed "$(median ispeed)" \
  default "$(median default)"
awk -v seconds="$(median default)" 'BEGIN { exit !(seconds <= 1.65) }' || {
  echo "  MISSED"
  exit 1
}
