# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What the end-to-end tests of the meters share: a sysfs tree in the folder sys.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

export WATTIF_SYSFS=$PWD/sys WATTIF_STATE=$PWD/state
unset "${!SLURM_@}" CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES

# put FILE TEXT
put() {
  mkdir -p "$(dirname "$1")"
  echo "$2" >"$1"
}

# counter ZONE: the file of its energy.
counter() {
  echo "$WATTIF_SYSFS/class/powercap/intel-rapl:$1/energy_uj"
}

# put_zone ZONE NAME MICROJOULES
put_zone() {
  local file
  file=$(counter "$1")
  put "$file" "$3"
  put "${file%/*}/name" "$2"
  put "${file%/*}/max_energy_range_uj" 262143000000
}

# expect_energy JOULES CONDITION: of the last run's total.
expect_energy() {
  expect_status 0 wattif show last --json
  expect_json ".metrics.energy_joules | (.value - $1 | fabs) < 1e-6 and $2"
}
