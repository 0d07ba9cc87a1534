#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# wattif report: the runs that it chooses, and what it refuses.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command python3

expect_status 0 wattif report --output empty.html
expect_text err "no run matches"

python3 -B "$SOURCE/tests/report/runs.py"
expect_status 0 wattif import few.json
expect_status 0 wattif report

listed() {
  wattif report "$@" --output - | sed '/id="topics"/,$d' |
    grep -o '"id":"[0-9a-f]*"' | cut -d '"' -f 4 | xargs
}
expect_equal "a name" "$(listed melt)" "000200000000 000100000000"
expect_equal "a name and an id" "$(listed melt 0001 0003)" "000300000000 000200000000 000100000000"
expect_equal "a filtered name" "$(listed melt --where ranks=4)" "000100000000"

cp report.html before.html
expect_refusal "melt" wattif report mellt
cmp report.html before.html || fail "a refusal changed the report"
expect_refusal "is the store itself" wattif report --output "$WATTIF_STORE"
expect_status 1 wattif report --output absent/report.html

python3 -B "$SOURCE/tests/ranking/made_up.py"
python3 -m zipfile -c norc.zip result
expect_status 0 wattif report --norc norc.zip --output norc.html
expect_refusal "would overwrite norc.zip" wattif report --norc norc.zip --output norc.zip
expect_refusal "--serve is for stored runs" wattif report --norc result --serve
expect_refusal "leave out 'melt'" wattif report --norc result melt
expect_refusal "absent" wattif report --norc absent --output -
expect_equal "the page after a refusal" "$(cat out)" ""
expect_refusal "cannot read" wattif report --norc ""
expect_refusal "--port is for stored runs" wattif report --norc result --port 1
profiles=(result/app/here/n1p1t1/*/HEAVY.*/*/profile.cubex)
expect_refusal "would overwrite" wattif report --norc result --output "${profiles[0]}"
expect_refusal "is the store itself" env "WATTIF_STORE=$PWD/new.db" \
  wattif report --norc result --output new.db
rm "${profiles[@]}"
expect_status 0 wattif report --norc result --output norc.html
expect_text err "skipped 10 of 30 profiles"
expect_equal "profiles named" "$(grep -o '"skipped app/here/' norc.html | wc -l)" 5
find result -name profile.cubex -exec truncate -s 700 {} +
expect_refusal "no profile that can be read" wattif report --norc result
cmp report.html before.html || fail "a refusal changed the report"

export WATTIF_STORE=$PWD/many.db
expect_status 0 wattif import many.json
expect_status 0 wattif report --output many.html
expect_text err "the others are only listed"

expect_refusal "give it or --output" wattif report --serve --output x.html
expect_refusal "from 0 to 65,535" wattif report --serve --port 65536
expect_refusal "is for --serve" wattif report --port 0
expect_refusal "small" wattif report --serve --port 0 smal-1
