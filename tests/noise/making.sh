# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# wattif noise make loads what it is asked to, within bounds, and leaves nothing behind.
# shellcheck source=ending.sh
source "$SOURCE/tests/noise/ending.sh"

mkdir disk
expect_status 0 wattif noise make --json --duration 300ms \
  "memory:7ms:1MiB cache:7ms:64KiB cpu:7ms io:7ms:1MiB cpus=$cpu folder=disk"
expect_json ".cpus == \"$cpu\" and .metrics.noise_cpus == 1 and .metrics.noise_seconds >= 0.3"
expect_json '[.metrics | to_entries[] | select(.key | endswith("_per_second")) | .value > 0]
  == [true, true, true, true]'
expect_json '.metrics | .noise_cpu_seconds > 0 and .noise_cpu_seconds < 1.1 * .noise_seconds'
expect_status 0 wattif noise make --json --duration 100ms "silence:1000s cpu cpus=$cpu"
expect_json '.metrics | .noise_cpu_hashes_per_second == 0 and .noise_cpu_seconds < 0.02'

wattif noise make "io:1MiB folder=disk cpus=$cpu" &
expect_no_survivor $!
expect_equal "what is left" "$(ls -A disk)" ""

expect_refusal "did you mean 'memory'" wattif noise make memroy
expect_refusal "needs one pattern" wattif noise make cpu io
expect_refusal "--duration takes" wattif noise make cpu --duration 5
expect_refusal "not among this job's CPUs" wattif noise make "cpu cpus=60000"
expect_refusal "cannot write in 'absent'" wattif noise make "io folder=absent"
SLURM_MEM_PER_NODE=64 expect_refusal "may take 8 MiB" wattif noise make memory:16MiB
# A job that Slurm confines by binding alone stays on its own CPUs.
SLURM_CPUS_ON_NODE=1 expect_status 0 taskset -c "$cpu" wattif noise make --json --duration 1ms \
  "silence cpus=all"
expect_json ".cpus == \"$cpu\""
