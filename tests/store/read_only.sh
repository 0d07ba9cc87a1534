# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A read-only store can be read, and results go to the first folder that takes them.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

# Root may write anything, unless it gives up that right.
plainly=()
if ((EUID == 0)); then
  plainly=(setpriv "--bounding-set=-dac_override,-dac_read_search" --inh-caps=-all)
  "${plainly[@]}" true 2>/dev/null || skip "root cannot give up its rights here"
fi
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

wattif import runs.json
cp "$WATTIF_STORE" before.db
chmod a-w "$WATTIF_STORE"
expect_status 0 "${plainly[@]}" wattif run -- true
expect_text err "is read-only. The result is kept in $inbox/"

chmod a-w .store "$inbox"
expect_status 0 "${plainly[@]}" wattif list --json
cmp out runs.json
expect_text err "is read-only, so this leaves out 1 result waiting in $inbox"
expect_status 1 "${plainly[@]}" wattif remove last
expect_text err "is read-only"
expect_status 1 "${plainly[@]}" wattif import runs.json

expect_status 3 "${plainly[@]}" wattif run -- sh -c 'exit 3'
expect_text err "wattif import $PWD/wattif-"
mkdir closed temporary
chmod a-w closed
TMPDIR=$PWD/temporary expect_status 0 "${plainly[@]}" env -C closed wattif run -- true
expect_text err "wattif import $PWD/temporary/wattif-"
cmp "$WATTIF_STORE" before.db

chmod -R u+w .store
wattif import wattif-*.json temporary
expect_count 7
