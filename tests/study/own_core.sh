#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# A real study with noise on the program's own core, and the follow-up that it writes.
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"
need_command taskset

cp "$(find "$BUILD" -name study_subject -type f -print -quit)" subject
core=$(taskset -cp $$ | grep -o '[0-9]*$')
of() {
  echo "(.ranking[] | select(.counter == \"$1\"))"
}

write e.yaml 'command: ./subject {size}' 'parameters: {size: [2, 8]}' 'repeat: 4' 'warmup: 0'
study() {
  expect_status 0 taskset -c "$core" wattif noise study e.yaml --noise 'cpu cpus=program' --json
}
study
expect_json '.done == 16 and .runs == {quiet: 8, noisy: 8}'
expect_json 'all(.ranking[]; .counter | startswith("noise_") | not)'
expect_json "$(of blocks) | .verdict == \"resilient\" and .growth == \"grows\" and .recommended"
expect_json "$(of blocks).regions | map(.region) | unique ==
  [\"run\", \"run/solve\", \"run/solve/step\", \"run/touch\"]"
expect_json "$(of cpu_seconds).regions | all(.region == \"run\")"
expect_json '.follow_up | endswith("/e-extrap.yaml")'

# On a loaded machine it takes more runs to decide.
is_decided() {
  expect_status 0 wattif noise rank e.yaml --all --json
  jq -e "$(of wall_seconds).verdict == \"sensitive\" and
    $(of page-faults).verdict != \"undecided\"" out >/dev/null || ! study
}
await is_decided
expect_json "$(of wall_seconds).shift.ratio > 1"
expect_json "$(of page-faults) | .verdict == \"resilient\" and .growth == \"flat\" and
  (.recommended | not)"

expect_status 0 wattif sweep e-extrap.yaml --repeat 1
expect_status 0 wattif export e-extrap --format extrap
jq -s . out >lines && mv lines out
expect_json 'all(.metric != "page-faults")'
expect_json 'map(select(.metric == "blocks" and .callpath == "e-extrap->solve->step"))
  | sort_by(.params.size) | map(.params.size) == [2, 8] and (.[1].value / .[0].value | round) == 4'
