#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# A local campaign goes on without its tracker, has two at once, and can be stopped.
# shellcheck disable=SC2016 # the experiments have variables of their own
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

write gate 'echo "$1" >>begun' 'until [ -e open ]; do sleep 0.05; done'
write e.yaml 'command: sh gate {n}' 'parameters: {n: [1, 2, 3]}' 'warmup: 0' \
  'prologue: echo $PPID >worker'
trap 'touch open; wattif cancel e &>/dev/null || true; rm -rf "$scratch"' EXIT

expect_status 0 wattif sweep e.yaml --detach
await test -e begun
expect_status 0 wattif status e.yaml --json
expect_json '.running == 1 and .waiting == 2'
expect_refusal "has changed, but e is still under way" wattif sweep e.yaml --repeat 2
expect_status 0 wattif cancel e
expect_status 1 wattif status e
expect_text out "0 of 3 done, 3 cancelled"

rm begun
expect_status 0 wattif sweep e.yaml --detach
await test -e begun
kill -KILL "$(cat worker)"
expect_status 1 wattif status e --wait
expect_text out "3 lost"
expect_stored e 0

rm begun
wattif sweep e.yaml &>/dev/null &
await test -e begun
kill -KILL $!
kill -STOP "$(cat worker)"
kill -CONT "$(cat worker)"
touch open
expect_status 1 wattif status e --wait
expect_text out "2 of 3 done, 1 suspended"

rm open begun
wattif sweep e.yaml &>first &
wattif sweep e.yaml &>second &
await grep -q resuming first
await grep -q resuming second
touch open
wait -n
wait -n
expect_equal "the runs begun" "$(wc -l <begun)" 1
expect_stored e 3
expect_json 'map(.parameters.n) | sort == [1, 2, 3]'
