# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Page faults come out exactly for each thread and region, with none of the library's own.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

need_page_faults
measure 0 --events page-faults -- "$cases" faults
expect_run 'each("thread"; "outer/inner"; "page-faults") | .[0] == 1000 and sort == [30, 200, 1000]'
expect_run 'each("thread"; "outer"; "page-faults") | sort == [37, 207, 1007]'
expect_run 'total("outer"; "page-faults") == 1251'
expect_run '[totals | select(.name == "page-faults" and (.part | length) > 200) | .value]
  | length == 300 and add == 0'
