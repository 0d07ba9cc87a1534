#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# share_scenarios.sh BUILD [FIRST_SEED]: how close the policies for sharing workers come to the bound.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
scenarios=$BUILD/benchmarks/bin/share_scenarios
echo "share: simulated makespan over the lower bound, in 1,000 scenarios (target for finish: 1.05)"
"$scenarios" changing "${2:-1000}" 1000 finish energy ispeed static | tee out
echo "the same, with all of a context's phases like its first"
"$scenarios" alike "${2:-1000}" 1000 finish
awk '$1 == "finish" { exit $2 > 1.05 }' out
