#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# share_scenarios.sh BUILD [FIRST_SEED]: how close the policies for sharing workers come to the bound.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
echo "share: simulated makespan over the lower bound, in 1,000 scenarios (target: finish's median 1.05)"
"$BUILD/benchmarks/bin/share_scenarios" "${2:-0}" 1000 finish energy ispeed static | tee out
awk '$1 == "finish" { exit $2 > 1.05 }' out
