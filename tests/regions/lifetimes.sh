# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Threads and processes that end in every way keep their regions.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

measure 0 --events page-faults -- "$cases" threads
expect_run 'visits("region") | .task == 600 and .abandoned == 1 and .["spinning/turn"] > 0'
expect_run '[entry("abandoned", "spinning"; "page-faults").source] | unique == ["unavailable"]'
expect_run 'total("spinning"; "wall_seconds") | . > 0 and . < 240'
expect_text said "'abandoned' was not ended"
expect_text said "still in a region"
expect_text said "share the numbers"

measure 0 --events page-faults -- "$cases" forked
expect_run 'visits("region") == {before: 1, around: 1, child: 1}'
! grep -q "without calling exit" said || fail "an exit was missed: $(cat said)"

measure 0 -- "$cases" leaves
expect_run 'visits("region") == {early: 1}'

# A piece that is too large for the limit on file sizes is lost, and not the program. In a build
# for coverage, gcov's own files would pass the limit.
measure 0 -- bash -c "ulimit -f 1; GCOV_PREFIX=/dev/null exec $cases nested 2>/dev/null"

measure 137 -- "$cases" killed
expect_run 'visits("region") == {done: 1, hung: 1} and total("hung"; "wall_seconds") > 0.9'
expect_text said "ended without calling exit"
