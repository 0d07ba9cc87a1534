#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Runs a command so that Open MPI sees two hosts joined by one real, rate-limited, full-duplex link.
#
#   two-hosts 200mbit mpirun -np 2 lmp -in in.melt
#
# The hosts are two private network namespaces that vanish with the command; nothing leaves them.
# Rank 0 runs on host-a and rank 1 on host-b, each on its own core. As on a cluster, host-b gets none
# of the caller's environment unless mpirun forwards it. Needs root, iproute2, python3 and Open MPI.
#
# The link acts like a wire up to about 300mbit, but lets one 1500-byte frame go early after a pause.
set -euo pipefail

if (($# < 2)); then
  echo "usage: two-hosts RATE COMMAND [ARG...]   (RATE as tc spells it: 100mbit, 1gbit)" >&2
  exit 2
fi
if [[ -z ${TWO_HOSTS_INSIDE:-} ]]; then
  TWO_HOSTS_INSIDE=1 exec unshare --net --uts -- "$0" "$@"
fi
unset TWO_HOSTS_INSIDE
rate=$1
shift

scratch=$(mktemp -d)
unshare --net --uts sleep infinity </dev/null >/dev/null 2>&1 &
host_b=$!
trap 'kill "$host_b"; rm -rf "$scratch"' EXIT
until [[ $(readlink "/proc/$host_b/ns/net") != "$(readlink /proc/self/ns/net)" ]]; do sleep 0.01; done

# bring_up NAME ADDRESS [ENTER...]: ENTER is the command prefix that reaches that host.
bring_up() {
  local name=$1 address=$2
  shift 2
  "$@" hostname "$name"
  "$@" ip link set lo up
  "$@" ip address add "$address/24" dev wire
  "$@" ip link set wire mtu 1500 gso_max_size 1500 up
  "$@" tc qdisc add dev wire root tbf rate "$rate" burst 1600 limit 16m
}
ip link add wire type veth peer name wire netns "$host_b"
bring_up host-a 10.77.0.1
bring_up host-b 10.77.0.2 nsenter --target "$host_b" --net --uts

read -ra cpus < <(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
cat >"$scratch/remote-shell" <<SHELL
#!/bin/sh
shift
exec nsenter --target $host_b --net --uts taskset -c ${cpus[1]:-${cpus[0]}} \\
  env -i PATH="$PATH" HOME="${HOME:-/root}" sh -c "\$*"
SHELL
chmod +x "$scratch/remote-shell"
printf '10.77.0.1 slots=1\n10.77.0.2 slots=1\n' >"$scratch/hosts"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_orte_default_hostfile=$scratch/hosts OMPI_MCA_plm_rsh_agent=$scratch/remote-shell
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_rtc=^hwloc
export OMPI_MCA_btl_tcp_if_include=wire OMPI_MCA_oob_tcp_if_include=wire
# Open MPI 5's launcher has its own names.
export PRTE_MCA_prte_default_hostfile=$scratch/hosts PRTE_MCA_plm_ssh_agent=$scratch/remote-shell
export PRTE_MCA_hwloc_default_binding_policy=none PRTE_MCA_prte_if_include=wire
export PRTE_MCA_rmaps_default_mapping_policy=node:oversubscribe
taskset -c "${cpus[0]}" "$@"
