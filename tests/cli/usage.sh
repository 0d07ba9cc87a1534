#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Help, mistakes on the command line, and the manual's list of settings.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

export WATTIF_STATE=$PWD/state

wattif help >overview
for question in "What did it cost?" "can I trust?" "What if the network" "make it cheaper?"; do
  expect_text overview "$question"
done
mapfile -t commands < <(sed -n '/?$/,/^Examples/s/^  \([a-z]\+\( [a-z]\+\)\?\)  .*/\1/p' overview)
((${#commands[@]} >= 26)) || fail "the overview lists only ${commands[*]}"
for command in "${commands[@]}"; do
  read -ra words <<<"$command"
  wattif help "${words[@]}" >page
  wattif "${words[@]}" --help | cmp - page
  expect_text page "  wattif $command "
  [[ $command == report ]] || expect_text page "  --json  "
  sed '1,/^Example/d' page >>examples
done
# With --help, a command checks its flags and stops.
grep -o 'wattif [^&]*' examples | sed 's/ -- .*//; s/$/ --help/' >checks
bash -e checks >/dev/null || fail "an example has a flag that its command lacks"

expect_refusal "did you mean 'replay'" wattif help repaly
expect_refusal "see 'man wattif-machine'" wattif help machine
expect_refusal "make, study, rank or sample" wattif noise
expect_refusal "did you mean 'rank'" wattif noise rnak
expect_refusal "--json takes no value" wattif list --json=yes
expect_refusal "run --trace DIR" wattif trace absent
expect_status 3 wattif share run --json -- sh -c 'echo said; exit 3'
expect_json '.exit_status == 3'
expect_text err said
expect_refusal "did you mean 'replay'" wattif repaly
expect_refusal "did you mean --machine" wattif replay x --machien torus
expect_refusal "--machine needs a value" wattif replay x --machine
expect_status 125 wattif run --trace -- true
expect_text err "--trace needs a value before --"
expect_refusal "needs a machine" wattif replay x
expect_refusal "needs a" wattif replay --machine torus
expect_refusal "neither a file nor a preset" wattif replay x --machine taurus
expect_refusal "did you mean 'link.bandwidth'" wattif replay x --machine torus --set link.bandwith=1GB/s
expect_refusal "such as 100Gbit/s" wattif replay x --machine torus --set link.bandwidth=100
expect_refusal "out of range" wattif replay x --machine torus --set link.latency=-1ns
expect_refusal "not a whole number" wattif replay x --machine torus --vary node.ranks=1,2.5
expect_refusal "KEY=VALUE" wattif replay x --machine torus --set link.bandwidth
expect_refusal "the limit is 1000" wattif replay x --machine torus \
  --vary "node.ranks=$(seq -s, 40)" --vary "node.speed=$(seq -s, 40)"
expect_refusal "no model 'fluid'" wattif replay x --machine torus --model fluid

wattif replay --settings >settings
sed -n '/^topology.kind = /,/^```/p' "$SOURCE/docs/machines.md" | sed '$d' | diff settings - ||
  fail "docs/machines.md differs from 'wattif replay --settings'"
