#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# coverage.sh BUILD JOBS: the lines of src/ that the tests ran, by room, and in BUILD/coverage.txt
# by file. It fails under 90%. A process that is killed, or ends in _exit, leaves no counts.
set -euo pipefail
build=$(realpath "$1") source=$(realpath "$(dirname "$0")/..")

cd "$source"
gcovr -j "$2" --root . --filter src/ --filter "$build/rooms/" --gcov-ignore-parse-errors \
  --txt "$build/coverage.txt" --csv "$build/coverage.csv" "$build"
awk -F , 'NR > 1 {
    room = $1; sub(/.*src\//, "", room); sub(/\/.*/, "", room)
    lines[room] += $2; run[room] += $3; all_lines += $2; all_run += $3
  }
  END {
    for (room in lines) printf "%-10s %6d lines %5.1f%%\n", room, lines[room], 100 * run[room] / lines[room] | "sort"
    close("sort")
    printf "%-10s %6d lines %5.1f%%\n", "all", all_lines, 100 * all_run / all_lines
    exit all_run < 0.9 * all_lines
  }' "$build/coverage.csv"
