# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Each C program's trace holds the records that the program says it should, and its profile agrees.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command jq

# Reads lines like list_profile's. Prints each rank's bytes, and its calls other than polls.
add_up() {
  awk '$2 !~ /^(Test|Iprobe|Improbe)/ { calls[$1 " " $2] += $3 }
       { sent[$1] += $4; received[$1] += $5 }
       END { for (call in calls) print call, calls[call]
             for (rank in sent) print rank, sent[rank], received[rank] }' | sort
}

list_transcript() {
  awk '{ sent = received = 0
         for (i = 3; i <= NF; i++) {
           if ($i ~ /^i?send\(/) sent += $(i + 3)
           if ($i ~ /^(recv|got)\(/) received += $(i + 3)
           if ($i ~ /^[A-Z_]+\(/) { sent += $(i + 2); received += $(i + 3) }
         }
         print $1, $2, 1, sent, received }' transcript
}

for case in messages:2 collectives:3 communicators:3 unmodelled:2; do
  name=${case%:*}
  EXPECTED=$PWD/$name.expected expect_status 0 \
    wattif run --trace "$name" -- "$mpirun" -np "${case#*:}" "$(program "$name")"
  transcribe "$name"
  diff <(cat "$name".expected.*) transcript || fail "the records of $name differ"
  [[ $name != unmodelled ]] || continue # a trace has no one-sided bytes
  list_transcript | add_up >traced
  show_last
  list_profile | add_up | diff traced - || fail "the profile of $name differs from its trace"
  measure 0 -- "$mpirun" -np "${case#*:}" "$(program "$name")"
  list_profile | add_up | diff traced - || fail "the profile of $name differs without a trace"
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
