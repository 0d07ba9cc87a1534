# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# What the tests of tuning share: a made-up node, and a program that obeys curves on it.
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

export WATTIF_SYSFS=$PWD/sys WATTIF_STATE=$PWD/state
export PATH=$BUILD/tests/tune:$PATH LD_LIBRARY_PATH=$BUILD/tests/meters/stand-in
unset "${!SLURM_JOB@}" SLURM_CPUS_ON_NODE "${!OMP_@}" CUDA_VISIBLE_DEVICES

policy=sys/devices/system/cpu/cpufreq/policy0
zone=sys/class/powercap/intel-rapl:0
# obey's words for each side.
# shellcheck disable=SC2034
cpu=(cpu.curve "$policy/scaling_max_freq" "$zone/energy_uj")
# shellcheck disable=SC2034
gpu=(gpu.curve nvml/0/locked_sm_mhz nvml/0/millijoules)

# put FOLDER NAME=TEXT...
put() {
  local pair
  mkdir -p "$1"
  for pair in "${@:2}"; do
    echo "${pair#*=}" >"$1/${pair%%=*}"
  done
}

make_cpu() {
  local last number
  last=$(($(getconf _NPROCESSORS_CONF) - 1))
  put sys/devices/system/cpu "online=0-$last" "present=0-$last"
  put "$policy" scaling_driver=acpi-cpufreq scaling_governor=performance \
    {cpuinfo,scaling}_min_freq=1200000 {cpuinfo_max,scaling_max,scaling_cur}_freq=2400000 \
    {affected,related}_cpus="$(seq -s ' ' 0 "$last")" \
    scaling_available_frequencies="$(seq -s ' ' 2400000 -100000 1200000)"
  for ((number = 0; number <= last; number++)); do
    put "sys/devices/system/cpu/cpu$number/topology" physical_package_id=0
    ln -s ../cpufreq/policy0 "sys/devices/system/cpu/cpu$number/cpufreq"
  done
}

make_meter() {
  put "$zone" name=package-0 energy_uj=1 max_energy_range_uj=262143000000
}

# make_gpu MEGAHERTZ...: the highest last.
make_gpu() {
  put nvml/0 name=V100 uuid=GPU-1 millijoules=1 "sm_clocks=$*" memory_clocks=877
}

# A program that waits for memory above the knee, and slows steeply below it. Power goes with the
# square of the clock.
# knee_curve LOWEST STEP HIGHEST KNEE POWER
knee_curve() {
  seq "$1" "$2" "$3" | awk -v top="$3" -v knee="$4" -v power="$5" \
    '{ print $1, ($1 < knee ? (knee / $1) ^ 3 : 1), power * (0.1 + 0.9 * ($1 / top) ^ 2) }'
}

# Other tests keep the real CPUs busy, which counts as sharing the meter.
tune() {
  wattif tune --shared-meter "$@"
}

# joules_of OPTION... -- COMMAND...
joules_of() {
  expect_status 0 wattif run --json "$@"
  jq .metrics.energy_joules.value out
}

snapshot() {
  grep -r '' sys nvml --exclude=energy_uj --exclude=millijoules 2>/dev/null | sort || true
}

# expect_unchanged: since `snapshot >found`.
expect_unchanged() {
  snapshot | diff found - || fail "the machine is not as it was found"
}
