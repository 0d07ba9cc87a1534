#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# parallel.sh BUILD: one packet replay of a 4,096-rank halo on two processes, against two
# independent replays on the same cores. Both are started by the launcher, and timed with it.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"
launcher=$(<"$BUILD/examples/launcher")
replay=(wattif replay "$(halo 16 10)" --machine "$torus" --set topology.dims=16x16x16)

wall() {
  local TIMEFORMAT=%3R
  { time "$@" >out 2>err; } 2>&1
}

# Without the launcher's variables, each process works alone.
for _ in $(seq 10); do
  echo "$(wall "$launcher" -np 2 env -i PATH="$PATH" "${replay[@]}") $(wall "$launcher" -np 2 "${replay[@]}")"
done | awk '{
  if (NR == 1 || $1 < apart) apart = $1
  if (NR == 1 || $2 < together) together = $2
} END {
  share = apart / 2 / together
  printf "Two independent replays take %.2f s, and one on two processes %.2f s (wall, best of %d)\n", apart, together, NR
  printf "that is %.0f%% of their throughput; the target is 80%%: %s\n", 100 * share, (share < 0.8 ? "MISSED" : "met")
  exit share < 0.8
}'
