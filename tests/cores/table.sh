#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The table is private, and neither a planted file nor old contents are believed.
# shellcheck source=tests/cores/lib.sh
source "$SOURCE/tests/cores/lib.sh"

expect_status 0 wattif share status --json
expect_json '.programs == []'
[[ ! -e state ]] || fail "status made a folder"
expect_status 0 wattif share run true
table=$(echo state/wattif-cores-*)
expect_equal "the table's mode" "$(stat -c %a "$table")" 600

# A seat is whole and names living processes, but nobody sits in it.
start a
await shows '.a.load != null'
mkdir copy
cp -p "$table" copy/
WATTIF_STATE=copy shows '. == {}' || fail "an abandoned seat was believed"
rm a.on
wait

head -c 10000 /dev/urandom >"$table"
expect_status 0 wattif share run --name new wattif share status --json
expect_json '[.programs[].name] == ["new"]'

refuses() {
  expect_status 125 wattif share run touch ran
  expect_text err "$1"
  expect_status 1 wattif share status
  [[ ! -e ran ]] || fail "the program ran"
  rm "$table"
}
chmod 666 "$table"
refuses "others may use it"
(umask 077 && echo precious >mine)
ln -s ../mine "$table"
refuses "it is a link"
ln mine "$table"
refuses "not a plain file"
expect_equal "the linked file" "$(<mine)" precious
mkfifo -m 600 "$table"
refuses "not a plain file"
if ((EUID == 0)) && install -m 600 -o 65534 mine "$table" 2>/dev/null; then
  refuses "another user's"
fi
