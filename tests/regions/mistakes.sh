# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Misused regions, and more of them than the limits allow, cost a warning and nothing else.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

measure 0 -- "$cases" mismatched
expect_run 'visits("region") == {outer: 1, "outer/forgotten": 1, unnamed: 1, a_b__: 1, last: 1}'
expect_run 'entry("outer/forgotten"; "flops") == null'
expect_text said "'never' was ended where it was not open"
expect_text said "'forgotten' was not ended"
expect_text said "'flops' was not finite"

measure 0 -- "$cases" unbounded
expect_run 'visits("region") | length == 4096 and .r == 2 and .["step-4031"] == 1
  and ([keys[] | split("/") | length] | max == 64)'
expect_text said "over 64 deep"
expect_text said "those from 'step-4032' on are left out"
