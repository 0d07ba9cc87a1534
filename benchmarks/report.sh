#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# report.sh BUILD: the report of a 4,096-rank replay is under 10 MB and each view draws in under
# 2 s; a list of 10,000 runs opens and filters in under 2 s.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"

wattif replay halo3d:ranks=4096,bytes=1KiB,compute=100us,iterations=10,imbalance=20% \
  --machine torus --explain >out
wattif report --output replay.html 2>err
rm -rf store
"$BUILD/benchmarks/bin/store_fill" 10000 100 >out
wattif report --output runs.html 2>err
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$SOURCE/tests/report \
  python3 "$SOURCE/benchmarks/report_times.py"
