# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# compare and history, on runs whose values are known.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_status 0 wattif run --json -- true
mv out model.json
made=0

# make_runs NAME HOST METER SECONDS...: one batch, whose energy is 100 W for that long.
make_runs() {
  jq --arg name "$1" --arg host "$2" --arg meter "$3" --argjson made $made '
    def id($n): "00000000000\($n)"[-12:];
    . as $model | [$ARGS.positional | to_entries[] | .key as $i | .value as $seconds | $model
    | .id = id($made + $i) | .batch = id($made) | .name = $name | .host = $host | .values = []
    | .started_seconds = 1.7e9 + 3600 * ($made + $i)
    | .facts = [{host: null, key: "energy_covers", value: $meter}]
    | .metrics = {wall_seconds: {value: $seconds, source: "measured"},
                  energy_joules: {value: (100 * $seconds), source: "measured", covers: [$meter], shared: false}}]
    ' model.json --jsonargs "${@:4}" >batch.json
  expect_status 0 wattif import batch.json
  made=$((made + $# - 3))
}

make_runs old a package-0 9 9.5
make_runs old a package-0 1.02 0.98 1.05 1.01
make_runs new a package-0 1.21 1.09 1.33 1.18 1.25 1.12
make_runs elsewhere b gpu-0 1.0 1.1 0.9

# The figures are SciPy's. A name means its newest batch.
expect_status 0 wattif compare old new --json
for metric in wall_seconds energy_joules; do
  expect_json ".metrics.$metric | .verdict == \"higher\" and
    ([.ratio - 1.176733259, .low - 1.088464612, .high - 1.272160022] | map(fabs) | max) < 1e-8"
done
expect_status 0 wattif compare new old
expect_text out "0.786 to 0.919  lower"
expect_status 0 wattif compare old elsewhere --json
expect_json '.metrics.wall_seconds.verdict == "unclear" and .metrics.energy_joules == null'
expect_text err "the meters differ"
expect_status 0 wattif compare 000000000002 000000000007
expect_text out "unclear: needs repetitions"
expect_refusal "did you mean" wattif compare old elsewere
expect_refusal "needs two runs" wattif compare old

make_runs nightly a package-0 2.01 1.98 2.03 1.99 2.00 2.02 2.41 2.38 2.43 2.40
make_runs nightly b package-0 2.02 1.97 2.01 2.00 3.50 1.99 2.03 1.98
expect_status 0 wattif history nightly --by host --json
expect_json '.alerts == [] and (.series | map([.group, (.runs | length), (.changes | map(.id))]))
  == [["a", 10, ["000000000021"]], ["b", 8, []]]'
expect_status 0 wattif history nightly --where host=a --metric energy_joules
grep -q '^000000000021 .* <- changed, +20.0%' out || fail "the change is not marked: $(cat out)"
expect_refusal "did you mean wall_seconds" wattif history nightly --metric wall_second
expect_refusal "nightly" wattif history nigthly
