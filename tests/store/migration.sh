#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# A store of schema 1, which the release of that schema made from runs.json; and attachments.
# shellcheck source=tests/store/stores.sh
source "$SOURCE/tests/store/stores.sh"

mkdir -p "$(dirname "$WATTIF_STORE")"
gzip -dc "$SOURCE/tests/store/version-1.db.gz" | tee before.db >"$WATTIF_STORE"
wattif export --format json | cmp - runs.json
cmp before.db "$WATTIF_STORE" || fail "reading changed the file"
WATTIF_STORE=other.db wattif import before.db
WATTIF_STORE=other.db wattif export --format json | cmp - runs.json

attachments='{"plot":{"x":[0.1,2,null],"label":"</script>\"é"},"empty":[]}'
jq ".[0] | .id = \"eeee00000001\" | .batch = .id | .attachments = $attachments" runs.json >new.json
wattif import new.json
expect_equal "the version" "$(sql 'PRAGMA user_version')" 2
expect_equal "the view" "$(sql "SELECT id, json FROM attachments WHERE name = 'empty'")" \
  "eeee00000001|[]"
wattif export --where id=eeee00000001 --output copy.db
expect_equal "the attachments" \
  "$(WATTIF_STORE=copy.db wattif export --format json | jq -c '.[0].attachments')" "$attachments"

wattif remove eeee00000001
expect_equal "what is left of them" "$(sql 'SELECT count(*) FROM attachment')" 0
wattif export --format json | cmp - runs.json
