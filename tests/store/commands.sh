# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# list and remove, their filters, and the flags that label a run.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

expect_runs ""
expect_status 0 wattif list
expect_text err "no runs yet"
[[ ! -e .store ]] || fail "reading made a store"
expect_refusal "has no runs yet" wattif remove last

wattif import runs.json
expect_runs 1234
expect_runs 123 melt
expect_runs 23 --where ranks=4
expect_runs 2 --where ranks=4 --where status=ok
expect_runs 14 --where host=n1
expect_runs 1 --where commit=abc
expect_runs "" --where "commit=' OR 1=1 --"
expect_runs 234 --since 2023-11-15
expect_runs 34 --since "2023-11-16 02:00:05"
expect_runs "" --since 7d
expect_runs 34 --last 2
expect_status 0 wattif export last --json
expect_json 'length == 1 and (.[0].id | endswith("4"))'
expect_status 0 wattif history aaaa00000001 --json
wattif history melt --json | cmp - out
expect_refusal "--format or --json" wattif export --format csv --json
expect_runs 4 last
expect_runs 14 last aaaa00000001
expect_runs 4 last aaaa00000001 --last 1
expect_runs 14 melt last --where host=n1
expect_refusal "did you mean 'melt'" wattif list metl
expect_refusal "KEY=VALUE" wattif list --where ranks
for time in soon 2023-02-30 7 -1h; do
  expect_refusal "--since takes" wattif list --since $time
done

expect_status 0 wattif list --last 3
expect_text out "failed (3)"
expect_text out "~300 ms"
expect_text out '"x"?[2J'
expect_text err "these are the newest 3;"
expect_equal "the table's lines" "$(wc -l <out)" 5

expect_refusal "several ids start with 'aaaa'" wattif remove aaaa
expect_refusal "no run has the name or id 'ccc'" wattif remove bbbb ccc
expect_runs 1234
expect_status 0 wattif remove melt bbbb --json
expect_json '.removed == ["aaaa00000002", "bbbb00000003"]'
wattif remove last aaaa00000001
expect_runs ""
for table in $(sql "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%(run INT%'"); do
  expect_equal "what is left in $table" "$(sql "SELECT count(*) FROM $table")" 0
done

# A cluster job only leaves its result, and a second copy of it does not undo a removal.
words=(true "it's" 'a b' '' '*' $'\n')
SLURM_JOB_ID=7 expect_status 0 wattif run --name job --param n=1e3 --tag a=b=c -- "${words[@]}"
expect_equal "runs before the merge" "$(sql "SELECT count(*) FROM runs")" 0
cp "$inbox"/*.json copy.json
cp copy.json "$inbox/again.json"
expect_count 1
expect_json '.[0] | .name == "job" and .parameters == {n: "1e3"} and .tags == {a: "b=c"}'
eval "again=($(jq -r '.[0].command' out))"
# shellcheck disable=SC2154
expect_equal "the command" "${again[*]@Q}" "${words[*]@Q}"
expect_equal "the inbox" "$(ls -A "$inbox")" ""
wattif remove job
cp copy.json "$inbox/"
expect_count 0
wattif import copy.json
expect_count 1

expect_status 0 wattif run -- true $'caf\xe9'
expect_equal "a stray byte" "$(sql "SELECT command FROM runs WHERE name = 'true'")" "true 'caf?'"
expect_status 125 wattif run --name last -- true
expect_status 125 wattif run --param =1 -- true

WATTIF_STORE='' XDG_DATA_HOME=$PWD/data wattif import runs.json
[[ -s data/wattif/runs.db ]] || fail "XDG_DATA_HOME was not heeded"
WATTIF_STORE=file:odd.db wattif import runs.json
[[ -s file:odd.db ]] || fail "a file's name was taken for a URI"

# A message that quotes a stored name passes on none of its control characters.
wattif run --quiet --name $'painted\e' -- true
expect_refusal "did you mean 'painted?'" wattif show painted
