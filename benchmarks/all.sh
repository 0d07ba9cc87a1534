#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# all.sh BUILD: runs every benchmark, and fails if one misses its target.
status=0
for name in overhead regions replay tracing flow scale parallel placement barrier_noise sampling store ranking cluster; do
  echo
  bash "$(dirname "$0")/$name.sh" "$1" || status=1
done
exit $status
