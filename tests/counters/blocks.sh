#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The event `blocks`, with the compiler $1, against counts that are known.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
compiler=$1
need_command "$compiler" jq

library=$(dirname "$(find "$BUILD"/lib* -name libwattif.so -print -quit)")
build() {
  local name=$1
  shift
  "$compiler" -O2 "$@" -c "$SOURCE/tests/counters/one_block.c"
  "$compiler" -O2 -I"$SOURCE/include" "$SOURCE/tests/counters/family.c" one_block.o -pthread \
    -L"$library" -Wl,-rpath,"$library" -lwattif -o "$name"
}
build counted -fsanitize-coverage=trace-pc
build plain
all=$((7 + 50 + 3 * 1000 + 4 * 100000))

# measure ARGUMENT...: leaves the values named blocks, the whole run's first, in the file out.
measure() {
  wattif run --quiet --events blocks,page-faults "$@" >printed
  wattif show last --json |
    jq '[.metrics.blocks, (.. | objects | select(.name == "blocks"))]' >out
}
whole='.[0]'

expect_equal "the count without wattif" "$(./counted)" $all
measure -- ./counted
expect_equal "the program's own count" "$(cat printed)" $all
expect_json "$whole | .value == $all and .source == \"measured\""
expect_json 'map(select(.part == "work") | .value) | sort == [1e5, 1e5, 1e5, 1e5, 4e5]'

measure -- sh -c './counted; ./plain; ./counted'
expect_json "$whole | .value == 2 * $all"

measure -- ./plain
expect_json 'length > 1 and all(.value == null and (.reason // .note | test("=trace-pc")))'
measure -- ./counted and-leave-abruptly
expect_json "$whole | .value == null and (.reason | test(\"_exit\"))"
measure --no-probe -- ./counted
expect_json "$whole | .value == null and (.reason | test(\"probe\"))"
