#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Experiment and system files: what they come to, and how mistakes in them are told.
# shellcheck disable=SC2016 # the experiments have variables of their own
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

# refused TEXT LINE...
refused() {
  write e.yaml "${@:2}"
  expect_refusal "e.yaml:$1" wattif sweep e.yaml
}

refused "2: this is not valid YAML" 'name: a' 'command: a: b'
refused "2: unknown key 'repaet'; did you mean repeat" 'command: a' 'repaet: 3'
refused "2: command is already set on line 1" 'command: a' 'command: b'
refused "1: an experiment needs" 'name: a'
refused "2: {sise} has no parameter; did you mean {size}" 'parameters: {size: 1}' 'command: a {sise}'
refused "1: the quote ' is not closed" "command: a 'b"
refused "1: no shell reads the command" 'command: a > b'
refused "3: the range of n is empty" 'command: a' 'parameters:' '  n: {from: 5, to: 1, step: 1}'
refused "3: the range of n never" 'command: a' 'parameters:' '  n: {from: 1, to: 9, factor: 1}'
refused "3: n is empty" 'command: a' 'parameters:' '  n: []'
refused "3: n has '1' twice" 'command: a' 'parameters:' '  n: [1, 1]'
refused "2: n has 1000000000000 values" 'command: a' 'parameters: {n: {from: 1, to: 1e12}}'
refused "2: this makes 1000000 runs" 'command: a' 'parameters: {n: {from: 1, to: 1e3}}' 'repeat: 1000'
refused "2: " 'command: a' 'repeat: 0'
refused "2: " 'command: a' 'events: [cycels]'
refused "2: hosts is each or any" 'command: a' 'hosts: all'
refused "2: time takes" 'command: a' 'resources: {time: 10}'
refused "2: aliases" 'command: &a b' 'name: *a'
refused "1: this wattif reads only version 1" 'version: 2' 'novelty: 1'
refused "2: gpus takes one short word" 'command: a' 'resources: {gpus: {g}}' \
  'parameters: {g: ["1\ntouch x"]}'
refused "2: a shell reads the prologue" 'command: a' 'prologue: echo {n}' 'parameters: {n: 1}'
refused "1: a shell would read 'a;b'" "command: bash -c -o pipefail 'echo {n}'" 'parameters: {n: a;b}'
refused "1: a shell would read 'a;b'" "command: bash -ec 'echo {n}'" 'parameters: {n: a;b}'
write e.yaml 'command: a'
write s.yaml 'partition: a' 'acount: b'
expect_refusal "s.yaml:2: unknown key 'acount'" wattif sweep e.yaml --system s.yaml
: >s.yaml
expect_refusal "s.yaml:1: the file is empty" wattif sweep e.yaml --system s.yaml
expect_refusal "no campaign is called 'e'" wattif status e.yaml
[[ ! -e .store ]] || fail "a refusal left files"

write e.yaml 'command: a "b c" {n}/{x} {s}' 'repeat: 2' 'events: [[page-faults], [cycles]]' \
  'parameters:' '  n: {from: 1e5, to: 10000000, factor: 10}' '  x: {from: 0.1, to: 0.3, step: 0.1}' \
  '  s: 007'
expect_status 0 wattif sweep e.yaml --dry-run --json
expect_json '[.runs[].command] | unique == [("100000", "1000000", "10000000") as $n |
  ("0.1", "0.2", "0.3") | ["a", "b c", "\($n)/\(.)", "007"]]'
expect_json '[.runs[].options] | (.[:18] | unique | length) == 18 and
  (.[:18] | tojson) != (.[18:] | tojson) and
  (.[:18] | sort) == (.[18:] | sort)'
order=$(jq -c .runs out)
{ printf '\xef\xbb\xbf' && sed 's/$/\r/; s/^repeat/Repeat/' e.yaml; } >windows.yaml
expect_equal "the order" "$(wattif sweep windows.yaml --dry-run --json | jq -c .runs)" "$order"
echo 'seed: 2' >>e.yaml
[[ $(wattif sweep e.yaml --dry-run --json | jq -c .runs) != "$order" ]] || fail "the seed is idle"

for example in "$SOURCE"/examples/experiments/{sort-scaling,threads}.yaml; do
  expect_status 0 wattif sweep "$example" --dry-run --system local
done

use_stand_in_slurm
expect_status 0 wattif sweep --init --yes
expect_refusal "exist already" wattif sweep --init --yes
expect_status 0 wattif sweep experiment.yaml --dry-run
expect_text out "#SBATCH --partition=main"
expect_text out "srun wattif bench sort --size 100000"
expect_status 0 wattif sweep experiment.yaml --dry-run --system "$SOURCE/examples/experiments/site.yaml"
expect_text out "#SBATCH --qos=normal"
expect_text out "module load gcc/13 || exit"
rm experiment.yaml system.yaml
printf '%s\n' pbs local '' '' 'my: test' 'echo {size}' | expect_status 0 wattif sweep --init
expect_status 0 wattif sweep experiment.yaml --dry-run --json
expect_json '.name == "my: test" and .scheduler == "local" and .runs[0].command[0] == "echo"'
[[ ! -e .store && ! -e slurm/submitted ]] || fail "a dry run started something"
