#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Predictions agree with TraceR's: within 2% for one message, and 10% for everything else.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/reference.sh
source "$SOURCE/tests/support/reference.sh"
need_shared tracer/data/reference.csv
tar xzf "$SHARED/tracer/data/generated-traces.tar.gz"

# Rows that show one of TraceR's faults, which we do not reproduce, are left out.
while IFS=, read -r name conf variant placement iterations directive _ expected _; do
  [[ $placement == linear && $iterations == 1 && -z $directive && -n $expected ]] || continue
  [[ ! ($conf == torus* && $variant == stock) ]] || continue
  [[ ! $name =~ ^(jacobi2d|user-function|gather|scan|reduce_scatter|scatterv)|-9- ]] || continue
  expect_status 0 wattif replay "$(reference_trace "$name")" --machine "$(reference_conf "$conf")" --json
  echo "$name $conf $expected $(sed -n 's/.*"predicted_seconds": \(.*\),/\1/p' out)"
done <"$SHARED/tracer/data/reference.csv" >rows

awk '{
  difference = 100 * ($4 / $3 - 1)
  size = difference < 0 ? -difference : difference
  single = $1 ~ /^(p2p|laterecv|latesend|overlap)-/
  missed = size > (single ? 2 : 10)
  misses += missed
  if (size > worst[single]) worst[single] = size
  if (size > 2) printf "%-22s %-20s %+6.1f%%%s\n", $1, $2, difference, missed ? "  MISSED" : ""
} END {
  printf "%d rows; worst with one message %.2f%%, worst of the others %.2f%%\n", NR, worst[1], worst[0]
  exit misses > 0 || NR < 100
}' rows || fail "predictions differ from TraceR's"
