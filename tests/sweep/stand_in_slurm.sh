#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Slurm's commands, by the name it is called with. Jobs stay in the file `queue` until a test
# changes that, or run at once if the file `runs` exists.
set -euo pipefail
cd "$STAND_IN"

submit() {
  local name=$3 script=${*: -1} last index
  last=$(sed -n 's/^#SBATCH --array=0-\([0-9]*\).*/\1/p' "$script")
  if [[ -e refusal ]] && ((${last:-0} >= $(cat most 2>/dev/null || echo 0))); then
    cat refusal >&2
    exit 1
  fi
  echo "$script" >>submitted
  for ((index = 0; index <= ${last:-0}; index++)); do
    if [[ -e runs ]]; then
      SLURM_JOB_ID=1 SLURM_ARRAY_TASK_ID=$index bash "$script" &>/dev/null || true
    else
      echo "$name|$index|PENDING|Priority" >>queue
    fi
  done
  if [[ -e slow ]]; then
    echo "sbatch: error: Socket timed out on send/recv operation" >&2
    exit 1
  fi
  wc -l <submitted
}

case ${0##*/} in
sbatch) submit "$@" ;;
scancel) sed -i "/^${2#--name=}|/d" queue ;;
scontrol) printf 'Configuration\nMaxArraySize = 4\n' ;;
sinfo) if [[ $* == *%N* ]]; then cat nodes; else echo 'main*'; fi ;;
squeue) cat queue ;;
esac
