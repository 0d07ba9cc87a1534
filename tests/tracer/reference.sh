#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Over TraceR's reference predictions, traceR's median difference is at most 3%, its worst 15%.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
# shellcheck source=tests/support/reference.sh
source "$SOURCE/tests/support/reference.sh"
need_shared tracer/data/reference.csv
need_command python3
tar xzf "$SHARED/tracer/data/generated-traces.tar.gz"
examples=$SHARED/tracer/data/examples

# Rows that show one of TraceR's faults, which we do not reproduce.
is_exempt() {
  [[ -z $expected || ($conf == torus* && $variant == stock) ]] ||
    [[ $name =~ ^(user-function|gather|scan|reduce_scatter|scatterv)|-9- ]]
}

trace_of_row() {
  case $name in
  jacobi2d-64) echo "$examples/jacobi2d-bigsim/traceJ0" ;;
  jacobi2d-32) echo "$examples/jacobi2d-bigsim/traceJ1" ;;
  *) reference_trace "$name" ;;
  esac
}

declare -A ranks_of
write_config() {
  local trace map=NA servers
  trace=$(trace_of_row)
  ranks_of[$name]=${ranks_of[$name]:-$(wattif trace "$trace" --json 2>err | sed -n 's/.*"ranks": \(.*\),/\1/p')}
  if [[ $placement == servers* ]]; then
    read -ra servers <<<"${placement#servers }"
    map=map.bin
    python3 -c 'import struct, sys
for rank, server in enumerate(sys.argv[1:]):
    sys.stdout.buffer.write(struct.pack("3i", int(server), rank, 0))' "${servers[@]}" >$map
  fi
  printf '%s\n' $map 1 "$trace NA ${ranks_of[$name]} $iterations" "$directive" >tracer_config
}

while IFS=, read -r name conf variant placement iterations directive job expected _; do
  [[ $name != case ]] || continue
  is_exempt && continue
  case $name in
  stencil4d-2jobs) folder=$examples/stencil4d-otf ;;
  jacobi2d-2jobs) folder=$examples/jacobi2d-bigsim ;;
  *) folder=. && write_config ;;
  esac
  expect_status 0 env -C "$folder" traceR --sync=1 -- "$(reference_conf "$conf")" tracer_config
  predicted=$(sed -n "s/^Job $job predicted \(.*\) s$/\1/p" out)
  [[ -n $predicted ]] || fail "no prediction for $name on $conf"
  echo "$expected $predicted $name $conf $placement, job $job, $iterations $directive"
done <"$SHARED/tracer/data/reference.csv" >rows

awk '{ d = 100 * ($2 / $1 - 1); $1 = $2 = ""; printf "%.4f %+.1f%% %s\n", d < 0 ? -d : d, d, $0 }' rows |
  LC_ALL=C sort -n | awk '{ size[NR] = $1; if ($1 > 3) { $1 = ""; print } } END {
  median = (size[int((NR + 1) / 2)] + size[int(NR / 2) + 1]) / 2
  printf "%d rows; median difference %.2f%%, worst %.2f%%\n", NR, median, size[NR]
  exit median > 3 || size[NR] > 15 || NR != 198
}' || fail "predictions differ from TraceR's"
