#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The example's pool gets the right results, and its moves are stored with a run.
# shellcheck source-path=SCRIPTDIR source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
pool=$BUILD/examples/share_pool

expect_refusal "no sharing policy 'fast'" "$pool" fast
WATTIF_SHARE_POLICY=slow expect_refusal "WATTIF_SHARE_POLICY: there is no" "$pool"

expect_status 0 wattif run -- "$pool"
expect_text out "small: 50 tasks, pi = 3.141593"
expect_text out "large: 400 tasks, pi = 3.141593"
expect_text out " s: moved "

expect_status 0 wattif show last
expect_text out "small: from the start"
expect_text out "share_moves"

# Each worker's spans follow each other without a gap.
expect_status 0 wattif export --format json
# shellcheck disable=SC2016
expect_json '[.. | .spans? // empty | .[] | select(.kind == "decision")] | group_by(.thread)
  | length == 4 and any(length > 1) and all(sort_by(.start_seconds) | . as $s
    | (.[0].part | endswith(": from the start"))
      and all(range(1; length); ($s[.].start_seconds - $s[. - 1].end_seconds | fabs) < 1e-5))'
