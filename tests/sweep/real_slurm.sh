#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Sixty runs on a real Slurm, each a result exactly once despite cancellations and a killed tracker.
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

if [[ ${1-} != inside ]]; then
  need_shared tools/one-node-slurm
  need_command slurmctld slurmd munged sbatch
  if ((EUID != 0)) || ! unshare --net --uts --pid --fork --mount-proc true 2>/dev/null; then
    echo "skipped: a private Slurm needs root and namespaces"
    exit 77
  fi
  EXTRA_SLURM_CONF=MaxArraySize=10 "$SHARED/tools/one-node-slurm" \
    bash "$SOURCE/tests/sweep/real_slurm.sh" inside
  exit
fi

tasks_in() {
  squeue --noheader --array --states="$1" --format=%i
}
has_begun() {
  [[ -e begun ]] && (($(wc -l <begun) >= $1))
}

# A cancelled run that ends with 0 must not count either.
write gate 'trap "exit 0" TERM' 'echo >>begun' 'until [ -e open ]; do sleep 0.05; done'
write e.yaml 'command: sh gate' 'parameters: {n: {from: 1, to: 20}}' 'repeat: 3' 'warmup: 0' \
  'resources: {time: 5min}'
wattif sweep e.yaml --system slurm &>tracker &
tracker=$!
await grep -q "starting campaign" tracker
await has_begun 4
mapfile -t running < <(tasks_in running)
mapfile -t pending < <(tasks_in pending)
expect_equal "the tasks" $((${#running[@]} + ${#pending[@]})) 60
kill -KILL "$tracker"
scancel "${running[0]}" "${pending[20]}"
scontrol requeue "${running[1]}"
await has_begun 6
scontrol update "JobId=${running[1]}" StartTime=now
touch open
await has_begun 20

expect_status 0 wattif sweep e.yaml --system slurm --json
expect_text err resuming
expect_json '.done == 60'
expect_stored e 60
expect_json 'group_by(.parameters.n) | length == 20 and all(length == 3)'
expect_equal "the runs begun" "$(wc -l <begun)" 62
