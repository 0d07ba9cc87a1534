#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# wattif share simulate: its results, and what it says of bad files.
# shellcheck source-path=SCRIPTDIR source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_status 0 wattif share simulate "$SOURCE/examples/contexts.yaml" --json
expect_json '.policies[0].policy == "finish" and .policies[-1].policy == "static"'
expect_json 'all(.policies[]; (.ratio_to_bound // 1) >= 1) and .policies[0].ratio_to_bound < 1.15'

printf '\xef\xbb\xbfWorkers: 4\r\ncontexts:\r\n- {Work: 30, tasks: 300}\r\n\r\n- {work: 10}\r\n' >s.yaml
expect_status 0 wattif share simulate s.yaml --policy energy:loss=0.1 --json
expect_json '(.bound_seconds - 10 | fabs) < 0.05 and (.policies[1].makespan_seconds - 10 | fabs) < 1e-6'
expect_status 0 wattif share simulate s.yaml --policy finish
expect_text out "simulated 2 contexts on 4 CPU and 0 GPU workers"
expect_refusal finsh wattif share simulate s.yaml --policy finsh
expect_refusal "one file" wattif share simulate

# refuses TEXT WORKERS CONTEXT
refuses() {
  printf 'workers: %s\ncontexts:\n  - %s\n' "$2" "$3" >bad.yaml
  expect_refusal "$1" wattif share simulate bad.yaml
}
refuses "bad.yaml:1: give 1 to 1024 workers" "{cpu: 1000, gpu: 25}" "{work: 1}"
refuses "bad.yaml:3: unknown key 'wrok'" 4 "{wrok: 1}"
refuses "bad.yaml:3: work" 4 "{work: -1}"
refuses "bad.yaml:3: work" 4 "{work: nan}"
refuses "the work is missing" 4 "{name: a}"
refuses "no worker can run" 4 "{work: 1, speed: {gpu: 2}}"
refuses "min_workers is above" 4 "{work: 1, min_workers: 3, max_workers: 2}"
refuses "too few workers" 4 "{work: 1, min_workers: 5}"
refuses "tasks at most" 4 "{work: 1e12, task_work: 1}"
refuses "give a longer period" 4 "{work: 1e12}"
refuses "in all of a context's phases" 4 "{work: 1, phases: [{tasks: 1}, {speed: {cpu: 1, gpu: 2}}]}"
