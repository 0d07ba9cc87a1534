#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Campaigns on this host: labels, warm-up, order, hostile values, retries and resuming.
# shellcheck disable=SC2016 # the experiments have variables of their own
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

write e.yaml 'name: a/b' "command: sh -c 'echo {n} \$WATTIF_WARMUP \$V >>seen; echo chatter'" \
  'parameters: {n: [1, 2, 3]}' 'repeat: 2' 'tags: {twice: "{n}{n}"}' 'environment: {V: "v{n}x"}' \
  'prologue: echo "$WATTIF_PARAM_n" >>before' 'epilogue: [echo >>after]'
expect_status 0 wattif sweep e.yaml --json
expect_json '.planned == 6 and .done == 6 and .failures == []'
campaign=$(jq -r .campaign out)
expect_stored a/b 6
expect_json "all(.tags.campaign == \"$campaign\" and .tags.twice == \"\(.parameters.n * 11)\")"
expect_json 'group_by(.batch) | length == 3 and all(.[0].parameters == .[1].parameters)'
expect_equal "the order" "$(awk '$2 == 0 { print $1 }' seen)" \
  "$(wattif sweep e.yaml --dry-run --json | jq -r '.runs[].parameters.n')"
expect_equal "the warm-ups" "$(awk '$2 == 1 { print $3 }' seen | sort | xargs)" "v1x v2x v3x"
expect_equal "the prologues" "$(cat before)" "$(cut -d' ' -f1 seen)"
expect_equal "the epilogues" "$(wc -l <after)" 9

cat >hostile.yaml <<'END'
command: [sh, -c, 'echo "$1" >>words', sh, {v}]
parameters: {v: ['$(touch owned)', "a'; touch owned #", '--x={v} *']}
prologue: test -n "$WATTIF_PARAM_v"
warmup: 0
hosts: each
END
expect_status 0 wattif sweep hostile.yaml
expect_equal "the words" "$(LC_ALL=C sort words)" $'$(touch owned)\n--x={v} *\na\'; touch owned #'
[[ ! -e owned ]] || fail "a shell read a value"

write flaky.yaml "command: sh -c 'echo >>tries{n}; echo oops; test {n} = 1 -o -e fixed'" \
  'parameters: {n: [1, 2]}' 'retries: 2' 'warmup: 0'
expect_status 1 wattif sweep flaky.yaml --json
expect_text err "n=2: failed: the command exited with 1; see "
expect_text "$(jq -r '.failures[0].log' out)" oops
expect_equal "the tries" "$(wc -l <tries2)" 3
expect_stored flaky 1
touch fixed
printf '{"event": "cha' >>.store/runs.db.campaigns/flaky/current/journal
expect_status 0 wattif sweep flaky.yaml
expect_text err resuming
expect_equal "the runs that were done" "$(wc -l <tries1)" 1
expect_stored flaky 2
expect_status 0 wattif sweep flaky.yaml
expect_stored flaky 4

write late.yaml "command: sh -c 'trap \"exit 0\" TERM; sleep 100 & wait'" 'resources: {time: 0.2s}'
expect_status 1 wattif sweep late.yaml
expect_text out "1 timed out"
write late.yaml 'command: "true"' 'epilogue: exit 3'
expect_status 1 wattif sweep late.yaml
expect_text err "the experiment has changed"
expect_text err "the epilogue exited with 3"
expect_stored late 0
expect_status 0 wattif status --json
expect_json 'map({(.name): .failed}) | add == {"a/b": 0, flaky: 0, hostile: 0, late: 1}'

# A run is kept once, whatever becomes of the scratch store that its steps see.
write once.yaml 'command: "true"' 'prologue: touch "$WATTIF_STORE.inbox"' 'warmup: 0'
expect_status 0 wattif sweep once.yaml
expect_stored once 1
expect_equal "the stray results" "$(find . -maxdepth 1 -name 'wattif-*.json')" ""

write clocks.yaml 'command: "true"' 'parameters: {clock: [2GHz, 800MHz, 1.25GHz, 1.5GHz]}' 'warmup: 0'
expect_status 0 wattif sweep clocks.yaml --json
expect_json '[.results[].parameters.clock] == ["800MHz", "1.25GHz", "1.5GHz", "2GHz"]'
