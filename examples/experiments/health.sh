#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# health.sh [SWEEP OPTION...]: runs the health check, and prints only if something is wrong.
# In a crontab whose PATH has wattif, from a folder that all nodes see:
#   0 3 * * *  cd /shared/health && ./health.sh --system slurm

# With --new, a node that was down last night does not keep the others from running tonight.
sweep=$(wattif sweep "$(dirname "$0")/health.yaml" --new "$@" 2>&1)
sweep_status=$?
[ $sweep_status -eq 0 ] || printf '%s\n\n' "$sweep"

verdict=$(wattif history health --check --overdue 2>&1) && exit $sweep_status
check_status=$?
printf '%s\n' "$verdict"
exit $check_status
