# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# wattif doctor says what can be measured and controlled, why not the rest, and changes nothing.
# shellcheck source=tree.sh
source "$SOURCE/tests/meters/tree.sh"

# expect_finding TOPIC NAME true|false TEXT
expect_finding() {
  expect_json "any(.$1[]; .name == \"$2\" and .available == $3 and (.detail | contains(\"$4\")))"
}

expect_status 0 wattif doctor --json
expect_finding energy total false "no meter"
expect_finding energy powercap false "no RAPL zones"
expect_finding controls "CPU clock" false "no cpufreq driver"
expect_finding store writable true "$WATTIF_STORE"
expect_json '.energy_covers == [] and (.counters | length > 0) and .probes[0].available'
[[ ! -e $(dirname "$WATTIF_STORE") ]] || fail "doctor made the store's folder"

touch file
WATTIF_STORE=$PWD/file/runs.db expect_status 0 wattif doctor --json
expect_finding store writable false "set WATTIF_STORE"

put_zone 0 package-0 5
put sys/class/hwmon/hwmon0/name power_meter
put sys/class/hwmon/hwmon0/power1_average 412000000
put nvml/0/uuid GPU-0
put nvml/0/name A100
put nvml/0/milliwatts 55000
put nvml/1/uuid GPU-1
put sys/devices/system/cpu/online 0
put sys/devices/system/cpu/cpu0/cpufreq/scaling_max_freq 2000000
put sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_min_freq 800000
put sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq 3500000
put sys/devices/system/cpu/intel_pstate/no_turbo 1
before=$(find sys -type f -printf '%p %T@\n')
CUDA_VISIBLE_DEVICES=0 expect_status 0 wattif doctor --json
expect_finding energy package-0 false "it is no meter"
expect_finding energy node true "412.0 W now"
expect_finding energy gpu-0 true "not in the total"
expect_finding gpus gpu-0 true "A100, driver 555.42"
expect_finding gpus gpu-1 false "not visible"
expect_finding controls "CPU clock" true "0.80 to 3.50 GHz"
expect_finding controls turbo true off
expect_json '.energy_covers == ["node"]'
expect_equal "the tree" "$(find sys -type f -printf '%p %T@\n')" "$before"

# Root is bound by permissions too, once it has given up its capabilities.
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv "--bounding-set=-dac_override,-dac_read_search")
if "${unprivileged[@]}" true; then
  chmod 0 "$(counter 0)"
  chmod a-w sys/devices/system/cpu/cpu0/cpufreq/scaling_max_freq
  expect_status 0 "${unprivileged[@]}" wattif doctor
  expect_text out "this user may not read $(counter 0)"
  expect_text out "not writable"
  expect_text out "- let users read the energy_uj files"
  expect_text out "- let users write cpufreq's"
fi

expect_refusal "takes only options" wattif doctor everything

expect_status 0 wattif doctor --json
if jq -e '.counters[0].available' out >/dev/null; then
  expect_status 0 wattif doctor --events --json
  expect_json 'any(.events[]; .name == "page-faults" and .description != "")'
  expect_status 0 wattif doctor --events
  expect_text out page-faults
fi
