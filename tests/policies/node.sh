# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A stand-in node with a CPU of 1 to 3 GHz, a GPU of 300 to 1500 MHz, and a control group.
# shellcheck source=../meters/tree.sh
source "$SOURCE/tests/meters/tree.sh"
need_command jq
export LD_LIBRARY_PATH=$BUILD/tests/meters/stand-in CUDA_HOME=$BUILD/tests/gpu/toolkit

put sys/devices/system/cpu/online 0
cpufreq=sys/devices/system/cpu/cpu0/cpufreq
for file in {cpuinfo,scaling}_min_freq=1000000 {cpuinfo_max,scaling_max,scaling_cur}_freq=3000000 \
  scaling_driver=intel_pstate scaling_governor=performance affected_cpus=0; do
  put "$cpufreq/${file%=*}" "${file#*=}"
done
for file in uuid=GPU-0 busy=0 sm_mhz=1500 memory_mhz=800 memory_clocks=800 \
  "sm_clocks=1500 900 300"; do
  put "nvml/0/${file%=*}" "${file#*=}"
done
group=$(sed -n 's|/step_.*||; s/^0:://p' /proc/self/cgroup)
put "sys/fs/cgroup/$group/cpu.stat" "usage_usec 0"
ln -s "sys/fs/cgroup/$group/cpu.stat" cpu_use
ln -s "$cpufreq/scaling_max_freq" cpu_clock

expect_put_back() {
  expect_equal "the CPU's clock" "$(<cpu_clock)" 3000000
  [[ ! -e nvml/0/locked_sm_mhz ]] || fail "the GPU's clock is still locked"
}

# expect_decision TEXT: of the last run, which is left in the file out.
expect_decision() {
  expect_status 0 wattif show last --json
  expect_json "any(.spans[]; .kind == \"decision\" and .part == \"$1\")"
}
