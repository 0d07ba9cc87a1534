# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A rank has its host watched where no wattif runs, in each job of a script, and sees no child.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command jq
need_hosts 2

# Both hosts see this one counter.
zone=$PWD/sys/class/powercap/intel-rapl:0
mkdir -p "$zone"
echo package-0 >"$zone/name"
echo 262143328850 >"$zone/max_energy_range_uj"
echo 10000000 >"$zone/energy_uj"

WATTIF_SYSFS=$PWD/sys expect_status 0 "${on_hosts[@]}" wattif run -- sh -c '"$@" && "$@"' - \
  "$mpirun" -np 2 "$(program profiled)" joules "$zone/energy_uj"
show_last
for host in host-a host-b; do
  expect_json "any(.values[]; .host == \"$host\" and .name == \"energy_joules\"
                              and (.part // \"\") == \"\" and (.value - 10 | fabs) < 1e-6)"
done
expect_json 'any(.values[]; .host == "host-b" and .rank == 1 and .part == "MPI_Barrier"
                            and .name == "visits" and .value == 4)'
expect_json "$(of_rank 1 "" cpu_seconds) > 0"
