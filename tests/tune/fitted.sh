#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# A power model is fitted to the clocks that runs really had.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"

make_cpu
make_meter
knee_curve 1200000 100000 2400000 1200000 1e8 >cpu.curve
ln -s "$(command -v env)" srun
# The fit prefers runs whose meters were not shared, so noise makes both shared on any machine.
for clock in 1.2GHz 2.05GHz; do
  expect_status 0 wattif run --name fit --knob cpu.frequency=$clock \
    --noise "cpu cpus=program" -- obey 0.1 "${cpu[@]}"
done
expect_status 0 wattif run --name fit --knob cpu.frequency=2.3GHz -- ./srun obey 0.1 "${cpu[@]}"
expect_text err "no host has confirmed"

expect_status 0 wattif replay barrier:ranks=2,compute=1s --machine fattree --power fit --json
expect_json '.energy.fit | .runs == 2 and .nominal_hertz == 2e9'
expect_json '.energy.fit.shared'
expect_json 'any(.warnings[]; contains("hardly used a CPU"))'
