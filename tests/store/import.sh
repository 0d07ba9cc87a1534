# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What import takes, and what it refuses.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

# same_as_sample PATH: into a new store, it gives the sample's runs.
same_as_sample() {
  rm -rf .store
  expect_status 0 wattif import "$1"
  wattif list --json | cmp - runs.json
}

jq . runs.json | sed 's/$/\r/' >windows.json
{ printf '\xef\xbb\xbf' && cat runs.json; } >bom.json
iconv -f UTF-8 -t UTF-16 runs.json >wide.json
jq -c '.[]' runs.json >lines.json
mkdir folder
split -l 1 --additional-suffix=.json lines.json folder/
touch folder/notes.txt
for path in windows.json bom.json wide.json lines.json folder; do
  same_as_sample $path
done
same_as_sample <(cat bom.json)

cp "$WATTIF_STORE" before.db
expect_status 0 wattif import runs.json before.db "$WATTIF_STORE" --json
expect_json '. == {imported: 0, already_there: 12}'
cmp "$WATTIF_STORE" before.db

# Another store comes with what waits in its inbox, and is left as it is.
WATTIF_STORE=other.db wattif import folder/a[abc].json
cp folder/ad.json other.db.inbox/
cp other.db before.db
same_as_sample other.db
cmp other.db before.db
[[ -e other.db.inbox/ad.json ]] || fail "the other store's inbox was emptied"

rm -rf .store
# refuse EDIT TEXT
refuse() {
  sed "$1" runs.json >bad.json
  expect_refusal "$2" wattif import bad.json
  expect_text err "nothing was imported from bad.json"
}
refuse '4s/"failed"/"lost"/' "bad.json:4: 'status' must be one of ok, failed"
refuse '3s/2.25/"2.25"/' "bad.json:3: 'metrics.wall_seconds.value' must be a number or null"
refuse '5s/cccc00000004/..\/x/' "bad.json:5: 'id' must be"
refuse '2s/"rank":0/"rank":1e99/' "'values[1].rank' must be a whole number"
refuse '2s/\[70,76.5\]/[70]/' "'series[0].mean' must be as long as 'seconds'"
refuse '4s/"host"/host/' "bad.json:4: not valid JSON"
refuse "\$d" "expected ',' or ']'"
refuse d "the file ends where a run should be"
refuse '2s/"id"/"key"/' "has no 'id'"
expect_refusal "absent.json: No such file" wattif import runs.json absent.json
mkdir empty
expect_refusal "has no .json or .db file" wattif import empty
sql "CREATE TABLE t (x)" foreign.db
expect_refusal "is not a wattif store" wattif import foreign.db
sed 's/"version":1/"version":2/' runs.json >newer.json
expect_status 1 wattif import newer.json
expect_text err "newer wattif"
expect_runs ""

expect_status 2 wattif import bad.json runs.json
expect_runs 1234
