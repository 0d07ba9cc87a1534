#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# coverage.sh BUILD: the lines of src/ that the tests ran, by room, and in BUILD/coverage.txt by
# file. It fails under 90%. A process that is killed, or ends in _exit, leaves no counts.
set -euo pipefail
build=$(realpath "$1")

# A line is counted once, in however many objects it is. Those that never ran have only a .gcno.
find "$build/src" -name '*.gcno' -print0 | xargs -0 gcov --json-format --stdout 2>/dev/null |
  jq -r '.files[] | (.file | sub(".*/src/"; "src/")) as $file | select($file | startswith("src/"))
         | .lines[] | "\($file) \(.line_number) \(.count)"' |
  awk '!(($1, $2) in seen) { seen[$1, $2]; lines[$1]++ }
       $3 > 0 && !(($1, $2) in ran) { ran[$1, $2]; run[$1]++ }
       END { for (file in lines) print file, lines[file], run[file] + 0 }' |
  sort >"$build/coverage.txt"

awk 'function row(name, of, done) { return sprintf("%-10s %6d lines %5.1f%%", name, of, 100 * done / of) }
  { split($1, path, "/"); lines[path[2]] += $2; run[path[2]] += $3; all_lines += $2; all_run += $3 }
  END {
    for (room in lines) print row(room, lines[room], run[room]) | "sort"
    close("sort")
    print row("all", all_lines, all_run)
    exit all_run < 0.9 * all_lines
  }' "$build/coverage.txt"
