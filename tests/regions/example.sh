# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The profiler for a matrix product works alone and under wattif.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

product=$BUILD/examples/profilers/matrix_product
expect_status 2 "$product" none
expect_status 0 "$product" 50
expect_text out "correct"
expect_text out "page-faults"

measure 0 -- "$product" 50
expect_run 'visits("region") | keys == ["check", "fill", "multiply"]'
expect_run 'total("multiply"; "flops") == 2 * 50 * 50 * 50'
