# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Benchmarks without a launcher, their report, and what they refuse.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_refusal "needs the name of one benchmark" wattif bench
expect_refusal "did you mean 'matmul'" wattif bench matmull
for size in 0 -1 1.5 many 1000001; do
  expect_refusal "--size" wattif bench matmul --size="$size"
done
expect_refusal "cycles" wattif bench sort --events cycels
expect_refusal "lower --size" wattif bench sort --size 1e15
expect_refusal WATTIF_BLAS env WATTIF_BLAS=./absent.so wattif bench matmul
expect_refusal "finds itself alone" env SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 \
  "$BUILD"/lib*/wattif/wattif-bench-openmpi sort

# A batch system's limit counts, and the caches decide whether arrays are too small.
mkdir -p sys/fs/cgroup sys/devices/system/cpu/cpu0/cache/index0
echo 1048576 >sys/fs/cgroup/memory.max
echo 64K >sys/devices/system/cpu/cpu0/cache/index0/size
echo 00,01 >sys/devices/system/cpu/cpu0/cache/index0/shared_cpu_map
expect_refusal "where 1 MiB is available" env WATTIF_SYSFS=sys wattif bench stream
expect_status 0 wattif list --json
expect_json 'length == 0'
expect_status 0 env WATTIF_SYSFS=sys wattif bench stream --size 255KiB
expect_text out "stay partly in the caches"

zone=sys/class/powercap/intel-rapl:0
mkdir -p $zone
echo package-0 >$zone/name
echo 262143328850 >$zone/max_energy_range_uj
echo 1000000 >$zone/energy_uj
(
  for ((joules = 2; ; joules++)); do
    echo "${joules}000000" 1<>$zone/energy_uj
    sleep 0.01
  done
) &
meter=$!
trap 'kill $meter; rm -rf "$scratch"' EXIT
expect_status 0 env WATTIF_SYSFS=sys wattif bench pingpong --size 2 --name alone --events page-faults
for text in "alone: size 2 on 1 rank, verified" message/2 page-faults "equal share" \
  "Energy covers the whole run"; do
  expect_text out "$text"
done
grep -Eq ' [0-9.]+ J +~[0-9.]+ J$' out || fail "a share is not marked as an estimate: $(cat out)"

for name in links collectives; do
  expect_status 0 wattif bench $name --size 8 --json
  expect_json '.verified and .metrics.latency_seconds.value > 0'
done
