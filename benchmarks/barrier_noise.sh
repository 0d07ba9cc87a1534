#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# barrier_noise.sh BUILD: what noise adds to each turn of a barrier loop, against the expected
# maximum of the ranks' delays, from 16 to 65,536 ranks.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/support/barrier_noise.sh
source "$SOURCE/tests/support/barrier_noise.sh"

echo "Noise on a barrier loop: the delay of a turn, in mean interruptions (target: within 5%)"
printf '%-12s %7s %7s %9s %9s %7s\n' delays ranks turns replayed expected error
status=0
# The maximum of many delays varies little, so large sizes need few turns.
for size in 16:5000 256:250 4096:40 65536:4; do
  for law in exponential rare; do
    ranks=${size%:*} iterations=${size#*:}
    replayed=$(replayed_delay $law "$ranks" "$iterations")
    expected=$(expected_delay $law "$ranks")
    printf '%-12s %7d %7d %9.4f %9.4f %+6.1f%%\n' $law "$ranks" $((iterations * barrier_seeds)) \
      "$replayed" "$expected" "$(jq -n "100 * ($replayed / $expected - 1)")"
    is_within_5_percent "$replayed" "$expected" || status=1
  done
done
exit $status
