#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# sampling.sh BUILD: the share of a core that sampling every 100 ms takes. Fails from 0.5%.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"

seconds=10
status=0

# measure TITLE SYSFS: what a run costs whatever its length is taken off.
measure() {
  local brief long
  brief=$(WATTIF_SYSFS=$2 best_of 5 wattif run --interval 100ms -- sleep 0)
  long=$(WATTIF_SYSFS=$2 best_of 1 wattif run --interval 100ms -- sleep $seconds)
  awk -v title="$1" -v brief="${brief% *}" -v long="${long% *}" -v seconds=$seconds 'BEGIN {
    percent = 100 * (long - brief) / seconds
    printf "%-44s %.2f%%\n", title, percent
    exit percent >= 0.5
  }' || status=1
}

echo "Sampling every 100 ms, as a share of one core (target: under 0.5%)"
measure "this machine" "${WATTIF_SYSFS:-/sys}"

trees=$SHARED/energy/data/sysfs
if [[ -d $trees ]]; then
  # The largest tree has no meters, so it is given those of the others.
  mkdir node
  for name in turin-2s rapl-client hwmon-misc amdgpu; do
    tar -xf "$trees/$name.tar.gz" -C node --strip-components 1
  done
  measure "recorded: 256 CPUs, RAPL, hwmon, an AMD GPU" "$PWD/node/sys"
else
  echo "skipped: the recorded trees are absent ($trees)"
fi
exit $status
