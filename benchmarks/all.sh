#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# all.sh BUILD: runs every benchmark, and fails if one misses its target.
status=0
benchmarks=(
  overhead regions tracing sampling store
  replay flow scale parallel placement explain report
  ranking barrier_noise
  rules starpu
  search policies slack share_scenarios
  share_costs
  cluster
  cores
)
for name in "${benchmarks[@]}"; do
  echo
  bash "$(dirname "$0")/$name.sh" "$1" || status=1
done
exit $status
