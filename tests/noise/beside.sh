# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Noise beside a run is labelled and never counted as the program's, alone or in an experiment.
# shellcheck source=ending.sh
source "$SOURCE/tests/noise/ending.sh"

expect_status 0 taskset -c "$cpu" wattif run --json --noise " cpu  cpus=program" -- sleep 0.3
expect_json '.tags.noise == "cpu cpus=program" and .metrics.energy_joules.shared'
expect_json "any(.facts[]; .key == \"noise_on_cpus\" and .value == \"$cpu\")"
expect_json '.metrics | .noise_cpu_hashes_per_second.value > 0 and .cpu_seconds.value < 0.1'
expect_status 0 wattif run --json --noise none -- true
expect_json '.tags.noise == "none" and .metrics.noise_cpus == null'

if (($(nproc) > 1)); then
  expect_status 0 taskset -c "$cpu" wattif run --json --noise silence -- true
  expect_json ".metrics.noise_cpus.value >= $(nproc) - 1"
  expect_json "any(.facts[]; .key == \"noise_on_cpus\" and (.value | [scan(\"[0-9]+\")] |
    index(\"$cpu\") == null))"
fi
SLURM_CPUS_ON_NODE=1 expect_status 125 taskset -c "$cpu" wattif run --noise M2S2 -- touch started
expect_text err "no CPU is free"
expect_status 125 wattif run --noise "M2S2)" -- touch started
[[ ! -e started ]] || fail "the program ran without its noise"

wattif run --no-probe --noise "silence cpus=all" -- sleep 100 &
expect_no_survivor $!

cat >mixed.yaml <<'END'
command: "true"
parameters: {size: [1, 2]}
noise: [none, "cache:{size}MiB cpus=all"]
warmup: 0
END
expect_status 0 wattif sweep mixed.yaml --json
expect_json '(.results | length) == 4'
expect_status 0 wattif export mixed --format json
expect_equal "the runs" "$(jq -sc '[.. | objects | select(.tags?.noise) |
  "\(.parameters.size) \(.tags.noise)"] | sort' out)" \
  '["1 cache:1MiB cpus=all","1 none","2 cache:2MiB cpus=all","2 none"]'
printf 'command: "true"\nnoise:\n  - none\n  - memroy\n' >wrong.yaml
expect_refusal "wrong.yaml:4: noise 'memroy'" wattif sweep wrong.yaml
