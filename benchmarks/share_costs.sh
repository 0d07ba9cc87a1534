#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# share_costs.sh BUILD: what the hypervisor costs for a task, for a decision, and when all is quiet.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
"$BUILD/benchmarks/bin/share_costs"
