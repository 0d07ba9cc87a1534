# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# ranks.sh ABI LAUNCHER: regions, metrics and sensors are kept by rank.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

need_page_faults
measure 0 --events page-faults -- "$2" -np 2 "$BUILD/tests/bin/region_ranks-$1"
expect_run 'each("rank"; "touch"; "page-faults") == [100, 200]'
expect_run 'total("touch"; "page-faults") == 300 and .metrics.cells.value == 21'
expect_run '[.series[] | select(.name == "residual") | .device] | sort == ["rank-0", "rank-1"]'
! grep -q "without calling exit" said || fail "a rank's last piece is missing: $(cat said)"
