#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Tuning a program that obeys curves that were measured on real CPUs and GPUs.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"
need_shared energy/data

# recorded FILE WORKLOAD,VARIANT SETTING_FACTOR POWER_FACTOR
recorded() {
  grep "^$2," "$SHARED/energy/data/$1.csv" | awk -F, -v scale="$3" -v units="$4" '
    { setting[NR] = $5; seconds[NR] = $6; joules[NR] = $7 }
    END {
      for (i = 1; i <= NR; i++)
        print setting[i] * scale, seconds[i] / seconds[NR], units * joules[i] / seconds[i]
    }'
}

# The budgets are wide, since a loaded machine adds more to a short run's time than these curves do.
# expect_saving NAME LEAST SIDE...
expect_saving() {
  expect_status 0 tune --name "$1" --max-slowdown 100% --json -- obey 0.1 "${@:3}"
  local before after
  before=$(joules_of -- obey 0.2 "${@:3}")
  after=$(joules_of --name "$1" --policy tuned -- obey 0.2 "${@:3}")
  echo "$1: $before J, and tuned $after J"
  expect_json "1 - $after / $before >= $2"
}

# The most that these can save is 33% and 11%.
recorded gpu-clock-hpc-v100 kmeans,- 1 1e3 >gpu.curve
mapfile -t clocks < <(cut -d' ' -f1 gpu.curve)
make_gpu "${clocks[@]}"
expect_saving kmeans 0.25 "${gpu[@]}"

make_cpu
make_meter
snapshot >found
recorded cpu-freq-parsec-ivybridge canneal,threads=12 1e3 1e6 >cpu.curve
expect_saving both 0.12 "${cpu[@]}" "${gpu[@]}"
expect_unchanged

rm -r nvml
recorded cpu-freq-parsec-ivybridge blackscholes,threads=6 1e3 1e6 >cpu.curve
expect_status 0 tune --name blackscholes -- obey 0.1 "${cpu[@]}"
expect_text out "change nothing"
