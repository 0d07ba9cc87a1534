# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A store that is locked, foreign, newer or damaged loses no result, and is not touched.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

# expect_kept TEXT: a run succeeds and says why its result is in a file, which can be imported.
expect_kept() {
  expect_status 0 wattif run -- true
  expect_text err "$1"
  expect_text err "wattif import"
  WATTIF_STORE=$PWD/rescue.db expect_status 0 wattif import "$(kept_file)"
  expect_text out "Imported 1 run"
}

wattif import runs.json
coproc python3 -S -c '
import sqlite3, sys
store = sqlite3.connect(sys.argv[1])
store.execute("BEGIN IMMEDIATE")
print(flush=True)
input()' "$WATTIF_STORE"
locker=$COPROC_PID
read -r -u "${COPROC[0]}"
expect_kept "is locked by another process"
echo >&"${COPROC[1]}"
wait "$locker"
expect_count 5

# Another host is writing, on a file system whose locks do not show it. Then its claim lapses.
ln -s elsewhere "$WATTIF_STORE.writer"
expect_kept "is locked by host elsewhere"
expect_equal "the runs" "$(sql "SELECT count(*) FROM runs")" 5
touch -h -d '10 minutes ago' "$WATTIF_STORE.writer"
expect_count 6
[[ ! -L $WATTIF_STORE.writer ]] || fail "the claim was not given back"

# A damaged file is set aside, even after a good first run. One of a newer version waits.
sed 's/aaaa/dddd/g' runs.json | head -c 1800 >"$inbox/cut.json"
jq '.[0] | .version = 2' runs.json >"$inbox/newer.json"
jq '.[0] | .id = "eeee00000005"' runs.json >"$inbox/good.json"
expect_count 7
expect_text err "set aside as $inbox/cut.json.damaged"
expect_text err "newer wattif; upgrade to read it; it stays in the inbox"
rm "$inbox"/{cut.json.damaged,newer.json}

# A later version may add kinds of parts without changing the schema.
sql "UPDATE detail SET kind = 'novelty' WHERE rank = 0"
expect_count 7
expect_json '.[0] | (.values | length) == 1 and (.warnings[-1] | contains("novelty"))'

cp "$WATTIF_STORE" sound.db
# refused_untouched STATUS TEXT
refused_untouched() {
  cp "$WATTIF_STORE" before
  expect_kept "$2"
  for command in list "remove last" "import runs.json" "export --format json"; do
    # shellcheck disable=SC2086
    expect_status "$1" wattif $command
    expect_text err "$2"
  done
  cmp "$WATTIF_STORE" before
}
sql "PRAGMA user_version = 99"
refused_untouched 2 "from a newer wattif (schema 99"
for text in "" "my notes"; do
  echo "$text" >"$WATTIF_STORE"
  refused_untouched 2 "is not a wattif store"
done
rm "$WATTIF_STORE"
sql "CREATE TABLE run (x)"
refused_untouched 2 "is not a wattif store"
head -c 9000 sound.db >"$WATTIF_STORE"
refused_untouched 1 "is damaged"

# The five results have waited.
cp sound.db "$WATTIF_STORE"
expect_count 12

WATTIF_STORE=$PWD/runs.json/runs.db expect_kept "Not a directory"
