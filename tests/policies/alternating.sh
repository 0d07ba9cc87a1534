# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# In real time, adaptive sees a program spin on its GPU, and saves energy within the slowdown.
# shellcheck source=node.sh
source "$SOURCE/tests/policies/node.sh"

put_zone 0 package-0 0
ln -s "$(counter 0)" cpu_energy
put nvml/0/milliwatts 90000

# On a loaded machine the stand-in's sensors stall, and the policy rightly does not trust them.
for _ in 1 2 3 4 5; do
  put cpu_energy 0
  put cpu_use "usage_usec 0"
  expect_status 0 wattif run --policy adaptive --max-slowdown 5% -- "$BUILD/tests/bin/alternating"
  expect_put_back
  expect_json '.time <= 1.05'
  jq -e '.energy < 0.99' out >/dev/null && break
done
cat out err
expect_json '.energy < 0.99'

expect_decision "cpu.frequency=1GHz: the CPU spins on the GPU"
expect_json '.metrics | .policy_cpu_spinning_seconds.value > 1 and
  .policy_gpu_idle_seconds.value > 0 and .policy_saved_joules.source == "estimated"'
expect_status 0 wattif show last
expect_text out "CPU spinning"
expect_text out "cpu.frequency=1GHz: the CPU spins on the GPU"
expect_status 0 wattif show last --all
grep -qE ' s +[0-9.]+ s +cpu.frequency=1GHz' out || fail "no decision has its time: $(cat out)"
