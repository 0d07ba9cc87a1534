# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The CPUs' knobs change the files that they must, on the job's CPUs, and no others.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

make_machine
remember

# expect_changes KNOB LINE...: all that differs while the program runs, under sys/.
expect_changes() {
  expect_status 0 "${kernel[@]}" wattif run --knob "$1" -- grep -r '' sys/ --exclude-dir=cgroup
  expect_equal "what $1 changed" "$(sort out | comm -13 first - | sed 's|.*/cpu/||; s|.*/intel-||')" \
    "$(printf '%s\n' "${@:2}" | sort)"
  expect_as_found "$1"
}

# likwid's reports 433 and 405: the governor and the floor stay, and each CPU gets its own limit back.
expect_changes cpu.frequency=2GHz cpu{0..3}/cpufreq/scaling_max_freq:2000000
expect_status 0 wattif show last --json
expect_json '.parameters["cpu.frequency"] == "2GHz"'
expect_json 'any(.facts[]; .key == "cpu.frequency" and .value == "2GHz")'
expect_changes cpu.frequency=1GHz cpu{0..3}/cpufreq/scaling_{min,max}_freq:1000000
expect_changes cpu.turbo=off intel_pstate/no_turbo:1
# likwid's report 145: the uncore's limit is saved before the first write.
expect_changes cpu.uncore=2.3GHz intel_uncore_frequency/package_0{0,1}_die_00/max_freq_khz:2300000
expect_changes cpu.power=120W rapl:{0,1}/constraint_1_power_limit_uw:120000000 rapl:0/enabled:1

give_cpus 2-3
expect_changes cpu.frequency=2GHz cpu{2,3}/cpufreq/scaling_max_freq:2000000
expect_changes cpu.power=120W rapl:1/constraint_1_power_limit_uw:120000000

# expect_refused KNOB TEXT
expect_refused() {
  expect_status 125 wattif run --knob "$1" -- true
  expect_text err "$2"
  expect_as_found "$1"
}

expect_refused cpu.turbo=off "--exclusive"
expect_refused cpu.frequency=4GHz "choose from 800MHz to 3.5GHz"
give_cpus 1-3
expect_refused cpu.frequency=2GHz,cpu.power=120W "other jobs may share package-0"
expect_refused cpu.uncore=2GHz "other jobs may share package_00_die_00"
give_cpus 0-3
SLURM_JOB_CPUS_PER_NODE=2 expect_refused cpu.frequency=2GHz "other jobs may share cpu0"
WATTIF_SYSFS=$PWD/none expect_refused cpu.frequency=2GHz "no cpufreq driver"

give_cpus 0
fill $cpus/cpu0/cpufreq "scaling_available_frequencies=3000000 2200000 1500000 "
remember
expect_changes cpu.frequency=2.5GHz cpu0/cpufreq/scaling_max_freq:2200000
expect_text err "cpu.frequency was 2.2GHz"
fill $cpus/cpu0/cpufreq "affected_cpus=0 1"
remember
expect_refused cpu.frequency=2.2GHz "other jobs may share cpu0"
