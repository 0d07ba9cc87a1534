# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What the tests of the slack policy share. Their first argument is the ABI.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

need_command jq
export OMPI_MCA_mpi_yield_when_idle=0 OMPI_MCA_odls_base_sigkill_timeout=0
export WATTIF_SYSFS=$scratch/sys WATTIF_STATE=$scratch/state
mkdir sys

# expect_rank RANK NAME CONDITION: of the run in the file out, such as "> 0".
expect_rank() {
  local value
  value=$(of_rank "$1" "" "$2")
  jq -en "$value != null and $value $3" >/dev/null || fail "$2 of rank $1 is $value, not $3"
}

# expect_decision RANK TEXT: it has a total and a span.
expect_decision() {
  local is_it=".kind == \"decision\" and .rank == $1 and .part == \"$2\""
  expect_json "any(.values[]; $is_it) and any(.spans[]; $is_it)"
}
