#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Bad input to tune, meters that will not do, and programs that fail.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"

count=(sh -c 'echo >>begun')
# expect_no_result TEXT RUNS COMMAND...
expect_no_result() {
  : >begun
  expect_status 1 "${@:3}"
  expect_text err "$1"
  expect_equal "the runs" "$(wc -l <begun)" "$2"
  ! grep -q ' J\b' out || fail "joules are claimed: $(cat out)"
}

make_cpu
expect_refusal "needs a command" tune
expect_refusal "energy or edp" tune --goal speed -- true
expect_refusal "--trials" tune --trials 65 -- true
expect_refusal "--max-slowdown" tune --max-slowdown=-5% -- true
expect_refusal "--base-power" tune --base-power lots -- true
expect_refusal "cpu.frequency" tune --knob cpu.frequncy -- true
expect_refusal "lower end" tune --knob cpu.frequency=2GHz..1.5GHz -- true
expect_refusal "from 1.2GHz to 2.4GHz" tune --knob cpu.frequency=3GHz..4GHz -- true
expect_refusal "time" tune --resource tiem=1h -- true

expect_no_result "claims no joules" 0 tune -- "${count[@]}"
expect_status 0 tune --dry-run -- "${count[@]}"
expect_text out "cpu.frequency: 1.2GHz to 2.3GHz"
expect_text err "claims no joules"

make_gpu 600 1400
expect_status 0 tune --dry-run -- true
expect_text out "cpu.frequency: no meter sees"
rm -r nvml

make_meter
snapshot >found
expect_no_result "no joules are claimed" 1 tune -- "${count[@]}"
put sys/devices/system/cpu online=0-4095 present=0-4095
expect_no_result "--shared-meter" 0 env SLURM_JOB_CPUS_PER_NODE=1 wattif tune -- "${count[@]}"
rm -r sys/devices
make_cpu
expect_no_result "no knob changed: it exited with 3" 1 tune -- sh -c 'echo >>begun; exit 3'
expect_no_result "no knob changed" 0 tune -- ./absent
expect_status 125 wattif run --name sh --policy tuned -- true

# It crashes below 2.1 GHz.
seq 1200000 100000 2400000 | awk '{ print $1, ($1 >= 2100000), 1e8 * ($1 / 2400000) ^ 6 }' >cpu.curve
expect_status 0 tune --max-slowdown 1000% --json -- obey 0.05 "${cpu[@]}"
expect_text err "died of signal 9"
expect_json 'any(.trials[]; .failure and .joules == null)'
expect_json '.best.settings["cpu.frequency"] | IN("2.1GHz", "2.2GHz", "2.3GHz")'
expect_no_result "every setting but" 0 tune --knob cpu.frequency=1.2GHz..1.5GHz -- obey 0.01 "${cpu[@]}"
# An srun that sets no clock: its runs say nothing about the settings that they were meant to have.
ln -s "$(command -v env)" srun
expect_no_result "every setting but" 0 tune --trials 2 -- ./srun obey 0.01 "${cpu[@]}"
expect_text err "no host has confirmed cpu.frequency"
expect_unchanged
