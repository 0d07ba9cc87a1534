# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Times, metrics, spans and sensors of a correct program, and nothing at all without wattif.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

need_command nm
expect_status 0 "$cases" sensors
expect_equal "calls of a sensor without wattif" "$(cat out err)" 0
preload=$(find "$BUILD" -name libwattif-preload.so)
expect_status 0 env LD_PRELOAD="$preload" "$cases" sensors
expect_equal "calls of a sensor without a spool" "$(cat out err)" 0
expect_equal "the files left" "$(find . -type f | sort | xargs)" "./err ./out"

exports() {
  nm -D --defined-only "$1" | cut -d' ' -f3 | LC_ALL=C sort
}
expect_equal "what the preloaded library exports" "$(exports "$preload" | grep -v MPI_ | xargs)" \
  "__cyg_profile_func_enter __cyg_profile_func_exit __sanitizer_cov_trace_pc wattif_block_count_1 \
wattif_block_table_1 wattif_region_table_1 wattif_timeline_table_1"

measure 0 -- "$cases" nested
read -r least most <printed
expect_run 'visits("region") ==
  {solve: 1, "solve/exchange": 3, "solve/compute": 3, exchange: 1, brief: 100000}'
expect_run "total(\"solve\"; \"wall_seconds\") | . > $least * 0.999 and . < $most * 1.001"
expect_run 'total("solve/exchange"; "wall_seconds") >= 0.0299'
expect_run 'total("solve"; "wall_seconds") - total("solve"; "self_seconds")
  - total("solve/exchange"; "wall_seconds") - total("solve/compute"; "wall_seconds") | near(0)'
expect_run 'total("solve/exchange"; "max_visit_seconds") / total("solve/exchange"; "wall_seconds")
  | . > 0.333 and . < 1'
expect_run '[total("solve/exchange"; "messages", "max_step", "min_step")] == [6, 3, 1]'
expect_run 'total("solve"; "own_wall_seconds") == 1000 and .metrics.steps.value == 3.5'
expect_run '[.values[] | select(.kind == "region" and .name == "page-faults")] == []'
expect_run '(.spans | length <= 384) and
  ([.spans[] | select(.part == "solve/exchange")] | length == 3)'
# shellcheck disable=SC2016
expect_run '.metrics.wall_seconds.value as $wall | .spans[] | select(.part == "solve")
  | .start_seconds > 0 and .end_seconds < $wall + 0.01'
! grep -q "the region" said || fail "a correct program was warned: $(cat said)"

measure 0 --interval 10ms -- "$cases" sensors
expect_run '.series[] | select(.name == "residual") | .mean == [8, 2]'
expect_run ".series[] | select(.name == \"depth\")
  | .mean == [range(1; $(<printed) + 1)] and $(<printed) >= 4"
