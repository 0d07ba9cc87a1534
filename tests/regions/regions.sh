# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Sourced by the tests that look at the parts of a run.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command jq
export cases=$BUILD/tests/bin/region_cases

# measure STATUS ARGUMENT...: leaves the program's output in `printed`, wattif's messages in `said`
# and the run in `out`, where only page faults are kept by thread and rank.
measure() {
  expect_status "$1" wattif run "${@:2}"
  mv out printed
  mv err said
  wattif show last --json |
    jq -c '.values |= map(select(.host == null or .name == "page-faults"))' >out
}

# expect_run CONDITION: as expect_json, with these for the values of the whole run's parts.
expect_run() {
  # shellcheck disable=SC2016
  jq -e 'def totals: .values[] | select([.host, .rank, .thread] == [null, null, null]);
    def entry($part; $name): [totals | select(.part == $part and .name == $name)][0];
    def total($part; $name): entry($part; $name).value;
    def each($key; $part; $name):
      [.values[] | select(.[$key] != null and .part == $part and .name == $name)
       | select($key == "thread" or .thread == null)]
      | unique_by(.[$key]) | map(.value);
    def visits($kind): [totals | select(.kind == $kind and .name == "visits")
                        | {key: .part, value}] | from_entries;
    def near($x): (. - $x | fabs) < 1e-6;
    '"$1" out >/dev/null ||
    fail "not ($1): $(jq -c '.values[] | select(.thread == null)' out | cut -c -200 | head -80)"
}

need_page_faults() {
  measure 0 --events page-faults -- true
  if ! jq -e '.metrics["page-faults"].value' out >/dev/null; then
    echo "skipped: this kernel lets no one count events"
    exit 77
  fi
}
