# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Each C program's trace holds the records that the program says it should.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

for case in messages:2 collectives:3 communicators:3 unmodelled:2; do
  name=${case%:*}
  EXPECTED=$PWD/$name.expected expect_status 0 \
    wattif run --trace "$name" -- "$mpirun" -np "${case#*:}" "$(program "$name")"
  transcribe "$name"
  diff <(cat "$name".expected.*) transcript || fail "the records of $name differ"
done
expect_text err "of the time in MPI cannot be modelled (one-sided, I/O)"

expect_status 0 wattif run --trace threads -- "$mpirun" -np 1 --bind-to none "$(program threads)"
transcribe threads
expect_text totals "locations=5 polls=100000 "
for tag in 0 1 2 3; do
  expect_equal "the number of rounds of thread $tag" \
    "$(grep -cxF "0 Waitall got(0 0 $tag $((4 * tag + 4))) sent($tag)" transcript)" 1500
  expect_text transcript "0 Wait got(0 0 $tag 4)"
done
