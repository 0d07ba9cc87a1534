# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Two ranks on one host or on two: each host's energy is counted once.
# shellcheck source=tree.sh
source "$SOURCE/tests/meters/tree.sh"

hosts=$1
need_hosts "$hosts"
mpirun=$(command -v mpirun.openmpi || echo mpirun)
need_command "$mpirun"
consume=("$BUILD/tests/bin/consume" "$(counter 0)" 101000000)

# Two hosts read the same tree, so each sees the 100 J.
expect_hosts_counted_once() {
  expect_energy $((100 * hosts)) '.source == "measured" and .covers == ["package-0"]'
  expect_json "[.series[] | select(.name == \"power_watts\") | .host] | length == $hosts"
}

put_zone 0 package-0 1000000
expect_status 0 "${on_hosts[@]}" wattif run -- "$mpirun" -np 2 "${consume[@]}"
expect_hosts_counted_once

put_zone 0 package-0 1000000
expect_status 0 "${on_hosts[@]}" "$mpirun" -np 2 -x WATTIF_SYSFS -x WATTIF_STORE \
  "$BUILD/bin/wattif" run --name inside -- "${consume[@]}"
expect_hosts_counted_once
expect_json '.name == "inside"'
