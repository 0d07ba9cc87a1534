#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Map files come back as they were written, and a faulty one is refused with its culprit.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

jobs=(halo2d:ranks=12 incast:ranks=5)
machine=(--machine fattree --set topology.nodes=10 --set topology.nodes_per_switch=4 --set node.ranks=3)
expect_status 0 wattif replay "${jobs[@]}" "${machine[@]}" --placement random --write-placement maps --json
written=$(jq 'del(.placement)' out)
mkdir only_jobs
cp maps/job? only_jobs
for path in maps maps/global_map.bin only_jobs; do
  expect_status 0 wattif replay "${jobs[@]}" "${machine[@]}" --placement $path --write-placement again --json
  expect_equal "the result with $path" "$(jq 'del(.placement)' out)" "$written"
  diff -r maps again
done

# pack FILE INTEGER...
pack() {
  python3 -Sc 'import array, sys; array.array("i", map(int, sys.argv[1:])).tofile(sys.stdout.buffer)' \
    "${@:2}" >"$1"
}

# refuse TEXT INTEGER...
refuse() {
  pack map "${@:2}"
  expect_refusal "$1" wattif replay incast:ranks=2 "${machine[@]}" --placement map
}
refuse "rank 0 of job 0 and rank 1 of job 0 are both on server 7" 7 0 0 7 1 0
refuse "both on server 7" 7 7
refuse "rank 0 of job 0 is listed twice" 1 0 0 2 0 0
refuse "rank 1 of job 0 has no server" 1 0 0
refuse "rank 0 of job 0 has no server"
refuse "entry 1 names rank 2 of job 0" 1 0 0 2 2 0
refuse "entry 1 names job 1" 1 0 0 2 1 1
refuse "on server -4" 1 0 0 -4 1 0
refuse "rank 1 of job 0 on server 30, but the machine has servers 0 to 29" 1 0 0 30 1 0
refuse "beyond the limit" 1 2147483647
refuse "cut short" 1 0 0 2

mkdir pair
pack pair/global_map.bin 1 0 0 2 1 0
pack pair/job0 1 3
expect_refusal "pair/job0: rank 1 of job 0 is on server 3, but pair/global_map.bin has it on server 2" \
  wattif replay incast:ranks=2 "${machine[@]}" --placement pair
pack pair/job0 1 2 3
expect_refusal "lists 3 ranks, but job 0 has 2" wattif replay incast:ranks=2 "${machine[@]}" --placement pair
