#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Tuning on closed-form curves, and applying the result.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"

make_cpu
make_meter
make_gpu {600..1400..100}
snapshot >found

# At the knees 150 W + 150 W become 61 W + 49 W. Either side alone saves at most 34%.
knee_curve 1200000 100000 2400000 1400000 150e6 >cpu.curve
knee_curve 600 100 1400 700 150e3 >gpu.curve
expect_status 0 tune --name both --param size=1 --max-slowdown 100% --json -- \
  obey 0.1 "${cpu[@]}" "${gpu[@]}"
expect_json '(.baseline | .settings == {} and (.joules - 30 | fabs) < 0.01) and .source == "measured"'
expect_json '.best | .joules < 0.65 * 30 and (.settings | keys == ["cpu.frequency", "gpu.frequency"])'
expect_json '(.trials | length <= 9) and .payback_runs == (.search_joules / (30 - .best.joules) | ceil)'
expect_text err "covers package-0, gpu-0"
expect_text err obeyed
expect_unchanged
cp out tuned
expect_stored both-trial "$(jq '[.trials[].runs] | add' tuned)"
expect_status 0 wattif show both --json
expect_json '.kind == "tuning" and .parameters.size == 1'
expect_status 0 wattif show both
expect_text out "Choice"
grep -Eq '^ +baseline +30(\.0+)? J' out || fail "the trials are not shown: $(cat out)"
expect_status 0 wattif status both
expect_text out "has paid off after $(jq .payback_runs tuned) runs"

long=(obey 0.3 "${cpu[@]}" "${gpu[@]}")
expect_status 0 wattif run --name both --policy tuned --json -- "${long[@]}"
expect_json "(.metrics.energy_joules.value / 3 - $(jq .best.joules tuned) | fabs) < 0.01"
expect_json ".tags.policy == \"tuned\" and .parameters == $(jq .best.settings tuned)"
expect_status 0 wattif run --name both --policy tuned --knob cpu.frequency=2.3GHz --json -- true
expect_json '.parameters | .["cpu.frequency"] == "2.3GHz" and has("gpu.frequency")'
expect_unchanged

expect_status 125 wattif run --name other --policy tuned -- touch ran
expect_text err "wattif tune --name other"
put nvml/0 name=H100
expect_status 125 wattif run --name both --policy tuned -- touch ran
expect_text err "only on"
[[ ! -e ran ]] || fail "it ran without a result"
put nvml/0 name=V100

# Time goes with 1 / clock at constant power. This result is newer, and so replaces the first.
seq 1200000 100000 2400000 | awk '{ print $1, 2400000 / $1, 100e6 }' >cpu.curve
expect_status 0 tune --name both --knob cpu.frequency --trials 3 -- obey 0.05 "${cpu[@]}" "${gpu[@]}"
expect_text out "change nothing; no setting that was tried used less energy"
expect_status 0 wattif run --name both --policy tuned --json -- true
expect_json '.parameters == {}'

# The meter sees a saving at any slowdown, which the rest of the node more than uses up.
rm -r nvml
seq 1200000 100000 2400000 | awk '{ print $1, ($1 < 2400000 ? 8 : 1), ($1 < 2400000 ? 1e6 : 1e8) }' \
  >cpu.curve
slow=(--knob cpu.frequency=2GHz --max-slowdown 10000% --json -- obey 0.04 "${cpu[@]}")
expect_status 0 tune --goal edp --base-power 1kW "${slow[@]}"
expect_json '.changes_nothing and .best == .baseline and .source == "estimated"'
expect_json '.baseline | (.joules / (4 + 1000 * .seconds) - 1 | fabs) < 0.02'
expect_status 0 tune "${slow[@]}"
expect_json '.best.settings == {"cpu.frequency": "2GHz"} and (.saving.value - 0.92 | fabs) < 0.001'
