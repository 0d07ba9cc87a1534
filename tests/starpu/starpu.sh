#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# starpu.sh adapter|example: runs one on real StarPU, with four workers and a watchdog.
# shellcheck source-path=SCRIPTDIR source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
export STARPU_HOME=$PWD STARPU_NCPU=4 STARPU_NCUDA=0 STARPU_NOPENCL=0 STARPU_WORKERS_NOBIND=1
export STARPU_SILENT=1
unset WATTIF_SHARE_POLICY

if [[ $1 == adapter ]]; then
  timeout 200 "$BUILD/tests/bin/starpu_adapter_test"
  exit
fi

factorise=$BUILD/examples/starpu/factorise
for policy in finish ispeed feft; do
  WATTIF_SHARE_POLICY=$policy expect_status 0 timeout 60 "$factorise" 3 4
  expect_equal "right results under $policy" "$(grep -c ', right$' out)" 2
  expect_text out moved
done
WATTIF_SHARE_POLICY=fastest expect_status 1 timeout 60 "$factorise" 1 1
expect_text err fastest
