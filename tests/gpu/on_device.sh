#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# on_device.sh [BUILD]: checks the energy and the CUDA records of a run on a real NVIDIA GPU.
# It changes no setting, and needs only bash, coreutils, grep and awk. Status 77: there is no GPU.
set -euo pipefail
export LC_ALL=C
build=$(realpath "${1:-$(dirname "$0")/../..}")
wattif=$build/bin/wattif
product=$build/examples/profilers/cuda_product
size=2048

give_up() {
  echo "test-gpu: $2" >&2
  exit "$1"
}

[[ -x $wattif ]] || give_up 2 "$wattif is missing; run make first"
[[ -x $product ]] || give_up 2 "$product is missing; run make where nvcc is on the PATH"
if ! "$wattif" --version >/dev/null 2>&1; then
  export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$build/tests/gpu/libraries
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WATTIF_STORE=$scratch/runs.db

status=0
"$product" 64 0.01 >printed 2>&1 || status=$?
((status != 3)) || give_up 77 "there is no NVIDIA GPU here, so nothing was tested ($(<printed))"
((status == 0)) || give_up 1 "the program fails even without wattif: $(<printed)"

"$wattif" run -- "$product" $size 2 >printed || give_up 1 "the run failed: $(<printed)"
cat printed
"$wattif" show last --json | tr -d ' \n' >run.json
read -r launches timed_seconds < <(awk '/ launches / { print $1, $4 }' printed)

# measured KIND PART NAME: the sum of the whole run's values, over the parts that match.
measured() {
  { grep -oE '\{"host":[^{}]*\}' run.json || true; } |
    awk -v wanted="\"rank\":null,\"thread\":null,\"kind\":\"$1\",\"part\":\"$2\",\"name\":\"$3\"," '
      # Meters belong to a host, and have no total over hosts.
      $0 ~ wanted && /"source":"measured"/ && /"host":null/ == !/"kind":"meter"/ {
        sub(/.*"value":/, ""); sum += $0; found = 1
      }
      END { if (found) printf "%.12g\n", sum; else print "missing" }'
}

failures=0
# check WHAT VALUE LEAST MOST, where the bounds are awk's expressions.
check() {
  local verdict=ok
  if [[ $2 == missing ]] || ! awk "BEGIN { exit !($2 >= $3 && $2 <= $4) }"; then
    verdict=FAILED
    failures=$((failures + 1))
  fi
  printf '%-7s %s: %s (expected %s to %s)\n' $verdict "$@"
}

kernel='multiply[^"]*'
bytes=$((size * size * 4))
wall=$(grep -oE '"wall_seconds":\{"value":[0-9.e+-]+' run.json | cut -d: -f3)
check "kernel launches" "$(measured kernel "$kernel" visits)" "$launches" "$launches"
# The program's own time includes the gaps between launches.
check "kernel seconds" "$(measured kernel "$kernel" wall_seconds)" \
  "0.5 * $timed_seconds" "1.02 * $timed_seconds"
check "bytes to the GPU" "$(measured copy host-to-device bytes)" $((2 * bytes)) $((2 * bytes))
check "bytes from the GPU" "$(measured copy device-to-host bytes)" $bytes $bytes
check "waits" "$(measured wait '(cudaDevice|cuCtx)Synchronize' visits)" "$launches" "$launches"
check "GPU joules" "$(measured meter 'gpu-[^"]*' energy_joules)" \
  "5 * $timed_seconds" "16 * 1500 * $wall"
check "power samples" "$(grep -cE '"device":"gpu-[^"]*","name":"power_watts"' run.json || true)" 1 1

((failures == 0)) || give_up 1 "$failures checks failed"
echo "test-gpu: all checks passed"
