# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# calibrate finds what MPI and the link have been told to be. Only what no load can change is checked.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

if [[ $abi == openmpi ]]; then
  need_hosts 2
  expect_status 0 "${on_hosts[0]}" 1gbit wattif calibrate --output m.yaml --json -- \
    "$mpirun" -np 2 --mca btl_tcp_eager_limit 20000
  expect_json '.within_node == null and (.between_nodes | .hosts == "host-a and host-b"
    and .eager_limit_bytes > 19900 and .eager_limit_bytes <= 20000 and .bandwidth_bytes_per_second < 125e6)'
  expect_text m.yaml "inside of a node was not measured"
else
  expect_status 0 wattif calibrate --output m.yaml --json -- "$mpirun" -np 2
  expect_json '.between_nodes == null and (.within_node.sizes | length) > 10'
  expect_text m.yaml "Not measured, since all ranks were on one host"
fi
expect_json ".collectives == \"$abi\""
expect_status 0 wattif replay halo3d:ranks=64 --machine m.yaml --set node.ranks=4
