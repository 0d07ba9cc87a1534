# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Network noise is an MPI job of its own, one for a whole run, which ends with its parent.
# shellcheck source=ending.sh
source "$SOURCE/tests/noise/ending.sh"
export WATTIF_MPI=$1
mpirun=$2

expect_status 0 "$mpirun" -np 2 wattif run --json --noise "network:5ms:4KiB cpus=all" -- sleep 0.3
expect_json '.metrics | .noise_hosts.value == 1 and .noise_network_bytes_per_second.value > 0'

"$mpirun" -np 2 wattif run --noise "cpu cpus=60000" -- touch started >out 2>err || true
expect_text err "not among this job's CPUs"
expect_equal "what a refused run leaves" "$(find . -name started -o -name '.wattif-spool*')" ""

wattif noise make "network:4KiB cpus=all" &
expect_no_survivor $!

WATTIF_NOISE_LAUNCHER=false expect_status 125 wattif run --noise "N2S2 cpus=all" -- true
expect_text err "'false' did not start"
