#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# A stored replay's traffic matrix and link loads agree with closed forms and with its statistics.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# shellcheck disable=SC2016
helpers='
  def unpacked: [foreach .[] as $n ([]; if $n < 0 then [.[0] as $last | range(-$n) | $last]
                                        else [$n] end) | .[]];
  def cells: (.ranks / .block_ranks | ceil) as $side | .diagonal_bytes | unpacked | to_entries
    | map(select(.value > 0) | [.key % $side, (.key + (.key / $side | floor)) % $side, .value])
    | sort;
  def bundles: .links.bundles | map_values(unpacked);'

replays=0
replay() {
  export WATTIF_STORE=$PWD/store-$((++replays)).db
  expect_status 0 wattif replay --set node.ranks=1 --json --statistics statistics "$@"
  wattif export --format json >exported
}

# expect WHAT FILTER VALUE: both are jq's, of the attachments and of the replay's output.
expect() {
  local both
  both=$(jq -cs "$helpers (.[0][-1].attachments | $2), (.[1] | $3)" exported out)
  expect_equal "$1" "${both%%$'\n'*}" "${both#*$'\n'}"
  [[ $both == *$'\n'* ]] || fail "one side of $1 is missing"
}

expect_sums_agree() {
  expect "the matrices' sums" '[.traffic.jobs[] | cells | map(.[2]) | add]' '[.jobs[].bytes]'
  expect "the busiest links" '.links.busiest[:10]' '.busiest_links'
  local totals
  totals=$(awk -F, 'NR > 1 { links++; idle += $(NF - 1) == 0; bytes += $(NF - 2) }
    END { printf "[%d, %d, %.0f]", links, links - idle, bytes }' statistics/links.csv)
  expect "the kinds' totals" '.links.kinds | [(map(.links) | add),
    (map(.histogram | unpacked[]) | add), (map(.bytes) | add)]' "$totals"
  expect "the bundles' totals" 'bundles | [(.links | add), (.bytes | add)]' "$totals | del(.[1])"
  expect "the busiest bundle" 'bundles.busy_millionths | max' 1000000
  # shellcheck disable=SC2016
  expect "the switches in the dots, and the dots out of range" '.links.drawing | .size as [$w, $h]
    | [(.dots | map(.[3]) | add), (.dots[] | select(.[0] < 0 or .[0] > $w or .[1] < 0 or .[1] > $h))]' \
    '[.machine.switches]'
  expect "the oversized attachments" 'map(select(tojson | length > 150000)) | length' 0
}

# shellcheck disable=SC2016
for model in packet flow; do
  replay halo2d:dims=6x1,bytes=1000,iterations=3 --machine torus --model $model
  expect "a ring" '.traffic.jobs[0] | cells' '[range(6) as $r
    | ($r + (1, 5)) % 6 | [$r, ., 3000]] | sort'

  replay halo2d:dims=4x3,bytes=500 --machine torus --set topology.dims=4x3 --model $model
  expect "a halo" '.traffic.jobs[0] | cells' '[range(12) as $r
    | ($r - $r % 4 + ($r + (1, 3)) % 4, ($r + (4, 8)) % 12) | [$r, ., 500]] | sort'
  expect "its links" 'bundles | [.way, .bytes]' '[[range(48) | 2 + (. / 12 | floor)], [range(48) | 500]]'

  # A leaf sends 4 x 4 messages to the other leaf, through the one spine.
  replay alltoall:ranks=8,bytes=100,algorithm=linear --machine fattree --model $model \
    --set topology.nodes_per_switch=4 --set topology.spines=1
  expect "an all-to-all" '.traffic.jobs[0] | cells' '[[range(8)] | combinations(2)
    | select(.[0] != .[1]) + [100]]'
  expect "its links" 'bundles | [.way, .links, .bytes]' \
    '[[0, 0, 1, 1, 2, 3, 4, 4], [range(8) | 4], [range(8) | if . < 4 then 2800 else 1600 end]]'

  replay allreduce:ranks=12 incast:ranks=301,bytes=10,root=7 --machine dragonfly --model $model \
    --set topology.nodes_per_switch=4 --set topology.group_size=4
  expect "an incast in blocks" '.traffic.jobs[1] | [.block_ranks, cells]' \
    '[4, [range(76) | [., 1, if . == 1 then 30 elif . == 75 then 10 else 40 end]]]'
  expect_sums_agree
done

printf '0 1\n1 2\n2 3\n3 4\n4 0\n' >ring.edges
for topology in 'kind: slimfly' 'kind: hyperx' 'kind: fattree, rails: 2, nodes_per_switch: 4' \
  'kind: torus, dims: 5x4x3x3x3, nodes_per_switch: 2' \
  'kind: edge-list, file: ring.edges, nodes_per_switch: 60'; do
  printf 'topology: {%s}\nlink: {bandwidth: 10GB/s}\n' "$topology" >machine.yaml
  replay permutation:ranks=300,bytes=100 --machine machine.yaml
  expect_sums_agree
done
