#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# CPUs go from program to program as they come, sleep, stop, end and are killed.
# shellcheck source=tests/cores/lib.sh
source "$SOURCE/tests/cores/lib.sh"
need_two_cpus
is_split() {
  shows "[.$1.cpus, .$2.cpus] | sort == [[$first], [$second]]" &&
    [[ "$(mask_of "$(<"$1.pid")") $(mask_of "$(<"$2.pid")")" =~ ^($first $second|$second $first)$ ]]
}

start a
a=$!
start b
b=$!
await is_split a b
await shows '.a.wanted == 1 and .a.load > 0.5'
expect_status 0 wattif share status
grep -qE "^a .* (all that it can use|its fair share)\$" out || fail "a is not listed: $(cat out)"

touch b.nap
await shows '.b.reason == "asleep" and (.a.cpus | length) == 2'
await has_mask "$(<a.pid)" "$both"
rm b.nap
await is_split a b

start c
await shows '[.[] | .reason == "more programs than CPUs" and (.mask | length) == 2] == [true, true, true]'
rm c.on
wait $!
await is_split a b

kill -STOP $b
await shows '.b.reason == "stopped" and (.a.cpus | length) == 2'
kill -CONT $b
await is_split a b

# What outlives its wattif is freed too.
kill -KILL $b
await has_mask "$(<a.pid)" "$both"
await has_mask "$(<b.pid)" "$both"
shows 'keys == ["a"]' || fail "a killed program is still listed"
rm b.on

# A narrow allocation is respected, and this policy keeps its share while asleep.
touch d.on d.nap
taskset -c "$first" wattif share run --quiet --name d --policy equal -- bash job.sh d &
await shows ".d.cpus == [$first] and .d.load < 0.1 and .d.wall_seconds > 0.3"
await has_mask "$(<a.pid)" "$second"
rm a.on d.on
wait $a $!

python3 - "$first" "$second" <<'END'
import os, sqlite3, sys
spans = sqlite3.connect(os.environ["WATTIF_STORE"]).execute(
    "SELECT thread, part, start_seconds, end_seconds FROM spans"
    " WHERE kind = 'decision' AND part LIKE 'a: %' ORDER BY 1, 3").fetchall()
assert {span[0] for span in spans} == set(map(int, sys.argv[1:])), spans
assert {"a: its whole allocation", "a: more programs than CPUs"} <= {span[1] for span in spans}
assert all(-0.1 < span[2] <= span[3] < 240 for span in spans), spans
assert all(x[0] != y[0] or x[3] <= y[2] for x, y in zip(spans, spans[1:])), spans
END
