#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# rules.sh BUILD: how long the classical policies for sharing workers take to decide.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
"$BUILD/benchmarks/bin/rules_decide"
