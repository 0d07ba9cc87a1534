# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# What the tests of campaigns share.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# write FILE LINE...
write() {
  printf '%s\n' "${@:2}" >"$1"
}

# expect_stored NAME COUNT: leaves the runs in the file out.
expect_stored() {
  expect_status 0 wattif list --json --where "name=$1"
  expect_json "length == $2 and all(.status == \"ok\")"
}

use_stand_in_slurm() {
  export STAND_IN=$PWD/slurm PATH=$PWD/slurm:$PATH
  mkdir slurm
  local name
  for name in sbatch scancel scontrol sinfo squeue; do
    ln -s "$SOURCE/tests/sweep/stand_in_slurm.sh" "slurm/$name"
  done
  write slurm/nodes 'n1|main*|idle|none'
  : >slurm/queue
}
