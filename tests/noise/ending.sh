# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Sourced by the tests of noise.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command jq taskset pgrep

# shellcheck disable=SC2034 # for those who source this
cpu=$(taskset -cp $$ | grep -o '[0-9]*$')

descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

# expect_no_survivor PID: kills it once its noise has begun, and waits for all below it to end.
expect_no_survivor() {
  local below tries=0
  until pgrep -P "$1" -x wattif-noise >/dev/null; do
    ((++tries < 3000)) || fail "no generator was started"
    sleep 0.02
  done
  below=$(descendants "$1" | paste -sd,)
  kill -9 "$1"
  while [[ $(ps -o state= -p "$below") == *[RSD]* ]]; do
    ((++tries < 3000)) || fail "these outlived their parent: $(ps -p "$below")"
    sleep 0.02
  done
}
