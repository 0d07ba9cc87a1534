# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A full disk costs neither a result, nor the store, nor an earlier export.
if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
  own_mounts=(unshare --mount --map-root-user)
  "${own_mounts[@]}" mount -t tmpfs none /mnt 2>/dev/null &&
    HAS_OWN_MOUNTS=1 exec "${own_mounts[@]}" bash "$0"
  echo "skipped: a small disk cannot be mounted here"
  exit 77
fi
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

mount -t tmpfs -o size=1m none /mnt
export WATTIF_STORE=/mnt/runs.db
wattif import runs.json
echo precious >/mnt/kept
head -c 2M /dev/zero >/mnt/filler 2>/dev/null || true

expect_status 0 wattif run -- true
expect_text err "No space left"
expect_text err "wattif import $PWD/wattif-"
for format in json csv store; do
  expect_status 1 wattif export --format $format --output /mnt/kept
  expect_equal "the earlier export" "$(</mnt/kept)" precious
done

# Room for a result, but not for the journal.
truncate -s -24K /mnt/filler
expect_status 0 wattif run -- true
expect_text err "its disk is full. The result is kept in /mnt/runs.db.inbox/"
expect_runs 1234
expect_text err "leaves out 1 result"

rm /mnt/filler
wattif import wattif-*.json
expect_count 6
expect_equal "the store's state" "$(sql 'PRAGMA integrity_check')" ok
expect_equal "what is left over" "$(find /mnt -name '.wattif-*')" ""
