# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The knobs of NVIDIA's and AMD's GPUs.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

make_machine
remember
CUDA_VISIBLE_DEVICES=1 expect_status 0 wattif run --knob gpu.frequency=1.2GHz \
  --knob gpu.memory_frequency=405MHz -- sh -c 'grep "" nvml/*/locked*'
expect_equal "the locks" "$(xargs <out)" "nvml/1/locked_memory_mhz:405 nvml/1/locked_sm_mhz:1200"
expect_as_found "locked clocks"

# NBMiner's report 909: no clock stays locked.
expect_signals_survived --knob gpu.frequency=900MHz

if ((EUID == 0)); then
  expect_status 0 wattif run --knob gpu.power=150W -- cat nvml/{0,1}/limit_milliwatts
  expect_equal "the limits" "$(xargs <out)" "150000 150000"
  expect_status 125 wattif run --knob gpu.power=50W -- true
  expect_text err "choose from 100W to 300W"
  expect_as_found "a power limit"
fi

fill nvml/1 denied=1
remember
expect_status 125 wattif run --knob gpu.frequency=900MHz -- true
expect_text err "grant root"
expect_as_found "a refusal by the second GPU"
rm nvml/1/denied
fill nvml/0 pid=1
expect_status 125 wattif run --knob gpu.frequency=900MHz -- true
expect_text err "other jobs may share GPU-0"

rm -r nvml/*
card=sys/class/drm/card0/device
fill $card vendor=0x1002 power_dpm_force_performance_level=manual \
  pp_dpm_sclk=$'0: 500Mhz  \n1: 1100Mhz  \n2: 1700Mhz *'
fill $card/hwmon/hwmon3 power1_cap=250000000 power1_cap_min=0 power1_cap_max=300000000
remember
expect_status 0 "${kernel[@]}" wattif run --knob gpu.frequency=1.1GHz,gpu.power=200W -- \
  cat $card/pp_dpm_sclk $card/hwmon/hwmon3/power1_cap
expect_text out "1100Mhz *"
expect_text out 200000000
expect_as_found "AMD's knobs"
fill $card power_dpm_force_performance_level=auto
expect_status 0 "${kernel[@]}" wattif run --knob gpu.frequency=500MHz -- cat $card/power_dpm_*
expect_equal "the modes" "$(cat out $card/power_dpm_* | xargs)" "manual auto"
