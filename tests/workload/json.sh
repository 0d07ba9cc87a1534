# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Checks on the JSON that a command left in the file out.
need_command jq

# expect_json CONDITION [JQ-OPTION...]
expect_json() {
  jq -e "${@:2}" "$1" out >/dev/null || fail "'$1' does not hold (${*:2}): $(cat out)"
}
