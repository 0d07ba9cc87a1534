#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# policies.sh BUILD: the adaptive policy beside EnergyManager's rules, on simulated nodes.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
"$BUILD/benchmarks/bin/policies_table"
