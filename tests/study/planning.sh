#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# What a study plans, what it refuses, and that it is a campaign like any other.
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

patterns='[.runs[].options[] | select(startswith("--noise=")) | ltrimstr("--noise=")]'
# shellcheck disable=SC2016
words=(echo '{a}' '{{b}}' '${c}' 'd e;' '')
expect_status 0 wattif noise study --dry-run --json --events cs --noise M2S2 --noise cpu -- "${words[@]}"
expect_equal "the words" "$(jq -r '.runs[0].command[]' out)" "$(printf '%s\n' "${words[@]}")"
expect_json "$patterns | length == 30 and
  all(range(0; 30; 3) as \$i | .[\$i:\$i + 3]; sort == [\"M2S2\", \"cpu\", \"none\"])"

write e.yaml 'command: "true"' 'Noise: [NONE, cpu]' 'events: [[cs], [faults]]'
use_stand_in_slurm
expect_status 0 wattif noise study e.yaml --system slurm --dry-run --json
expect_json '(.runs | length == 20) and all(.jobs[]; .script | contains("--exclusive"))'
expect_status 0 wattif noise study "$SOURCE/examples/experiments/lammps-noise.yaml" --dry-run
expect_status 0 wattif noise study --events all --dry-run -- true

expect_refusal "one experiment file, or a command" wattif noise study
expect_refusal "put -- before it" wattif noise study ./solver
expect_refusal "other than none" wattif noise study --noise none -- true
expect_refusal "did you mean 'cycles'" wattif noise study --events cyclez -- true
write bad.yaml 'command: "true"' 'noise: [cpu, loud]'
expect_refusal "bad.yaml:2: " wattif noise study bad.yaml

# It resumes, and status ends with the ranking.
study=(wattif noise study --name gated --repeat 2 --noise 'cpu cpus=program')
expect_status 1 "${study[@]}" -- test -e open
expect_text err "study again"
touch open
expect_status 0 "${study[@]}" --detach -- test -e open
expect_text err resuming
expect_status 0 wattif status gated --wait --json
expect_json '.done == 4 and ([.ranking[].counter] | index("cpu_seconds") and index("page-faults"))'
! grep -q blocks out err || fail "blocks is named, though the program is not built for it"
