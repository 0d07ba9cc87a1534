# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# history --check, on imported fleets whose faults are known.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_status 0 wattif run --json -- true
mv out model.json
made=0

# fleet NAME FILTER: 8 hosts run two sizes twice on 12 nights. The jq filter may change or drop each
# {night, host, size, seconds, status, tags}.
fleet() {
  made=$((made + 1000))
  jq --arg name "$1" --argjson made $made '. as $model
    | [{night: range(12), host: range(8), size: (100, 200), again: range(2)}]
    | [to_entries[] | .key as $i | .value
      | .seconds = .size * (1 + 0.02 * ($i * $i | sin)) | .status = "ok" | .tags = {} | '"$2"'
      | ("00000000000\($made + $i)"[-12:]) as $id
      | $model + {id: $id, batch: $id, name: $name, host: "n\(.host)", status, tags, values: [],
          facts: [], parameters: {size}, started_seconds: (1.7e9 + 86400 * .night + 30 * ($i % 32)),
          metrics: {wall_seconds: {value: 500, source: "measured"},
                    benchmark_seconds: {value: .seconds, source: "measured"},
                    flops_per_second: {value: (1e9 / .seconds), source: "measured"}}}]
    ' model.json >fleet.json
  expect_status 0 wattif import fleet.json
}

# expect_alerts NAME 'GROUP:KIND ...' [FLAG...]
expect_alerts() {
  expect_status $((${#2} ? 3 : 0)) wattif history "$1" --check --json "${@:3}"
  expect_equal "the alerts of $1" "$(jq -r '.alerts | map("\(.group):\(.kind)") | join(" ")' out)" "$2"
}

fleet healthy .
expect_alerts healthy ""
expect_json '.metric == "benchmark_seconds" and .rounds == 12 and (.series | length) == 8'
expect_alerts healthy "" --by size
expect_alerts healthy all:overdue --overdue
expect_refusal "needs --check" wattif history healthy --overdue
expect_refusal "did you mean flops_per_second" wattif history healthy --check --metric flop_per_second

fleet became 'if .host == 3 and .night == 11 then .seconds *= 1.15 else . end'
expect_alerts became n3:past
expect_json '.alerts[0].findings | map(.variant) == ["size=100", "size=200"]
  and all(.ratio - 1.15 | fabs < 0.03)'
expect_alerts became n3:past --metric flops_per_second
expect_alerts became "" --metric wall_seconds
expect_status 3 wattif history became --check
expect_text out "n3  slow: benchmark_seconds is"

fleet always 'if .host == 5 then .seconds *= 1.1 elif .host == 6 then .seconds *= 0.8 else . end'
expect_alerts always n5:peers
expect_alerts always n5:peers --metric flops_per_second

fleet together 'if .night > 9 then .seconds *= 1.1 else . end'
expect_alerts together all:fleet

# The second failure is made good by its repetition.
absences='select(.night < 11 or .host != 0) | if .night == 11 and (.host == 4 or .host + .again == 2
  and .again == 0) then .status = "failed" else . end'
fleet absent "$absences"
expect_alerts absent "n0:missing n4:failed"
fleet campaigns "$absences"' | .tags.campaign = "c\(.night)"'
expect_alerts campaigns "n0:missing n4:failed"
fleet dark 'if .night == 11 then .status = "killed" else . end'
expect_status 3 wattif history dark --check --json
expect_json '.alerts | map(.kind) == [range(8) | "failed"]'

fleet resized 'if .night > 9 then .size *= 3 | .seconds *= 3 else . end'
expect_status 0 wattif history resized --check
expect_text out "Too little history to judge 16 of 16"
