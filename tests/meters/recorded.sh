# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The readers on sysfs trees that were recorded on real machines.
# shellcheck source=tree.sh
source "$SOURCE/tests/meters/tree.sh"
need_shared energy/data/sysfs

# examine NAME [COMMAND...]: leaves doctor's findings in the file findings, and a run in out.
examine() {
  tar -xf "$SHARED/energy/data/sysfs/$1.tar.gz"
  WATTIF_SYSFS=$PWD/$1/sys
  shift
  wattif doctor --json >findings
  expect_status 0 wattif run -- "${@:-true}"
  expect_status 0 wattif show last --json
}

# expect_control NAME TEXT
expect_control() {
  jq -r ".controls[] | select(.name == \"$1\") | .detail" findings >detail
  expect_text detail "$2"
}

# expect_fact KEY TEXT
expect_fact() {
  expect_json "any(.facts[]; .key == \"$1\" and .value == \"$2\")"
}

# expect_series DEVICE NAME LEAST MOST
expect_series() {
  expect_json "any(.series[]; .device == \"$1\" and .name == \"$2\" and
                              .mean[0] >= $3 and .mean[0] <= $4)"
}

examine rome-2s
expect_control "CPU clock" "1.50 to 3.41 GHz, acpi-cpufreq, governor schedutil"
expect_control turbo "on (cpu255/cpufreq/boost)"
expect_fact governor schedutil
expect_series cpu clock_hertz 1.4e9 3.5e9

examine alderlake-hybrid
expect_control "CPU clock" "to 4.70 GHz"
expect_fact cpufreq_driver intel_pstate

examine icelake-2s
expect_control "uncore clock" "GHz"

examine ivybridge-2s-old
expect_control "CPU clock" "1.20 to 2.40 GHz"

examine hwmon-misc
expect_series package-1 temperature_celsius 55 55
expect_json '.metrics.energy_joules.value == null'

examine amdgpu
expect_control "GPU clock" pp_dpm_sclk
expect_series gpu-0 utilisation_percent 4 4
expect_json '.metrics.energy_joules.reason == "gpu-0 reports no power"'

# shellcheck disable=SC2016
examine rapl-client sh -c 'for file in "$WATTIF_SYSFS"/class/powercap/*/energy_uj; do
  echo $(($(cat "$file") + 7000000)) >"$file"; done'
expect_control "CPU power cap" "4090 W"
expect_energy 14 '.covers == ["package-0", "package-10"]'
