# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# An experiment sweeps a grid of CPU by GPU clocks.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

make_machine
fill nvml/0 millijoules=0
remember
# It uses a joule for each MHz of the two clocks.
cat >program <<EOF
#!/bin/bash
cpu=\$(<$cpus/cpu0/cpufreq/scaling_max_freq)
gpu=\$(cat nvml/0/locked_sm_mhz || echo 1380)
echo \$((\$(<nvml/0/millijoules) + cpu + 1000 * gpu)) >staged
mv staged nvml/0/millijoules
EOF
chmod +x program
cat >grid.yaml <<'EOF'
command: ./program
warmup: 0
knobs:
  cpu.frequency: {from: 2GHz, to: 2500MHz, step: 500MHz}
  GPU.frequency: [900 MHz, default]
EOF
CUDA_VISIBLE_DEVICES=0 expect_status 0 wattif sweep grid.yaml --json
expect_json '[.results[] | [.parameters[], .energy_joules.value]] | sort ==
  [["2.5GHz", "900MHz", 3400], ["2.5GHz", "default", 3880],
   ["2GHz", "900MHz", 2900], ["2GHz", "default", 3380]]'
fill nvml/0 millijoules=0
expect_as_found "a sweep"

# An srun that does nothing sets no clock, and its run is not passed off as having had it.
ln -s /bin/true srun
printf 'command: ./srun\nwarmup: 0\nknobs: {cpu.frequency: 2GHz}\n' >unset.yaml
expect_status 1 wattif sweep unset.yaml --json
expect_text out "no host has confirmed cpu.frequency"

# expect_bad LINE TEXT
expect_bad() {
  printf 'command: "true"\nparameters: {threads: 2}\nknobs:\n  %s\n' "$1" >bad.yaml
  expect_refusal "$2" wattif sweep bad.yaml
  expect_text err bad.yaml:4
}

expect_bad "cpu.frequncy: 2GHz" "did you mean"
expect_bad "cpu.frequency: [2GHz, 2000MHz]" "2GHz twice"
expect_bad "cpu.frequency: [2]" "not a frequency"
expect_bad "cpu.frequency: {from: 1GHz, to: 3GHz, step: 1Hz}" "over 256 values"
expect_bad "wait: []" "empty"
expect_bad "threads: [1, 2]" "keep one"
