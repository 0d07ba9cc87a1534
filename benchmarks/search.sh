#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# search.sh BUILD: how much of the best possible saving the tuner finds on recorded curves.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"
if [[ ! -d $SHARED/energy/data ]]; then
  echo "search: skipped, since the public test files are absent"
  exit 0
fi
"$BUILD/benchmarks/bin/search_curves" "$SHARED"/energy/data/{cpu-freq,gpu-clock,gpu-cap}-*.csv
