#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The reference is current, the man pages are clean, and they name every key and variable.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

reference=$BUILD/share/reference.md
diff "$SOURCE/docs/reference.md" "$reference" || fail "the reference is stale; run 'make reference'"

# expect_keys HEADING YAML OPTION...: the list has the keys that a refusal of that file names.
expect_keys() {
  local listed known
  echo "$2" >odd.yaml
  expect_status 2 wattif sweep --dry-run "${@:3}"
  listed=$(sed -n "/^\*\*$1/,/^\*\*/s/^- .\([a-z_]*\).*/\1/p" "$reference" | sort | xargs)
  known=$(grep -o '[a-z_]*\(, [a-z_]*\)\{3,\}' err | sed 's/, /\n/g' | sort | xargs)
  expect_equal "$1" "$listed" "$known"
}
echo 'command: a' >plain.yaml
expect_keys "Keys of an experiment" 'zzzzzz: 1' odd.yaml
expect_keys "Keys of its resources" '{command: a, resources: {zzzzzz: 1}}' odd.yaml
expect_keys "Keys of a system file" 'zzzzzz: 1' plain.yaml --system odd.yaml

grep -rhoP 'getenv\("\KWATTIF_\w+' "$SOURCE/src" | sort -u >variables
while read -r variable; do
  expect_text "$reference" "\`$variable\`"
done <variables

need_command groff
pages=("$BUILD"/share/man/man[15]/*)
expect_equal "the man pages" ${#pages[@]} "$(grep -c '^## ' "$reference")"
groff -man -Tascii -ww -P-cbou "${pages[@]}" >text 2>warnings
[[ ! -s warnings ]] || fail "$(cat warnings)"
expect_text text "wattif-noise-rank - rank the counters"
expect_text text "wattif noise make 'memory:2s silence:2s' --duration 20s"
expect_text text "link.bandwidth"
