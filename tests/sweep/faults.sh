#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# What can go wrong in Slurm's queue, against stand-ins for its commands.
# shellcheck disable=SC2016 # the experiments have variables of their own
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

use_stand_in_slurm
write site.yaml 'grace: 0s'
experiment() {
  write "$1.yaml" 'command: "true"' 'system: site.yaml' 'warmup: 0' "${@:2}"
}

experiment e 'parameters: {n: {from: 1, to: 6}}' 'resources: {time: 2h, memory: 1G}'
write slurm/refusal 'sbatch: error: Invalid account'
expect_status 1 wattif sweep e.yaml
expect_text out "6 rejected"
expect_text err "Invalid account"

# The job got in although sbatch gave up, and must not be submitted twice.
rm slurm/refusal
touch slurm/slow
expect_status 0 wattif sweep e.yaml --detach
rm slurm/slow
expect_status 0 wattif status e
expect_text out "6 waiting (Priority)"
expect_equal "the arrays" "$(wc -l <slurm/submitted)" 2
script=$(head -1 slurm/submitted)
expect_text "$script" "#SBATCH --time=0-02:00:00"
expect_text "$script" "#SBATCH --mem=1024"

mv slurm/queue queue
expect_status 0 wattif status e --json
expect_json '.waiting == 6'
sed '1s/PENDING/TIMEOUT/; 2s/PENDING/CANCELLED/; 3s/PENDING/COMPLETED/; 4d; 5s/PENDING/NOVEL/;
  6s/PENDING/OUT_OF_MEMORY/' queue >slurm/queue
expect_status 1 wattif status e --json
expect_json '.running == 1 and [.failures[].state] == ["timed out", "cancelled", "lost", "lost", "failed"]'
expect_status 0 wattif cancel e
expect_equal "the cancelled array" "$(grep -c NOVEL slurm/queue)" 0
expect_stored e 0

# A limit on submissions; then a task that was given up runs after all, even without its mark.
touch slurm/runs
write slurm/refusal 'sbatch: error: AssocMaxSubmitJobLimit'
write slurm/most 2
expect_status 0 wattif sweep e.yaml
rm slurm/{runs,refusal} .store/runs.db.campaigns/e/current/done/0
SLURM_ARRAY_TASK_ID=0 bash "$script"
expect_stored e 6
expect_json 'map(.parameters.n) | sort == [1, 2, 3, 4, 5, 6]'

# A learnt limit that proves too short gives way to the experiment's own.
: >slurm/queue
expect_status 0 wattif sweep e.yaml --detach
expect_text "$(tail -1 slurm/submitted)" "#SBATCH --time=0-00:0"
sed -i s/PENDING/TIMEOUT/ slurm/queue
expect_status 0 wattif status e
expect_text "$(tail -1 slurm/submitted)" "#SBATCH --time=0-02:00:00"

experiment shapes 'parameters: {ranks: [1, 2]}' 'repeat: 3' 'resources: {tasks: {ranks}}'
expect_status 0 wattif sweep shapes.yaml --dry-run --json
expect_json '. as $all | .jobs | length == 2 and all(.script as $script |
  .runs | all($all.runs[.].parameters.ranks as $n | $script | contains("--ntasks=\($n)\n")))'
echo 'max_submitted: 4' >>site.yaml
expect_status 0 wattif sweep shapes.yaml --detach
expect_text err "no room for 2 of the runs"

experiment health 'hosts: each'
write slurm/nodes 'n1|main*|idle|none' 'n2|main*|down*|fan' 'n3|main*|mixed|none' 'g1|gpu|idle|none'
: >slurm/submitted
expect_status 1 wattif sweep health.yaml --detach
expect_text err "on n2: missing: the node is down* (fan)"
expect_equal "the nodes" "$(xargs grep -ho 'nodelist=.*' <slurm/submitted | sort | xargs)" \
  "nodelist=n1 nodelist=n3"
bash "$(xargs grep -l nodelist=n1 <slurm/submitted)"
sed -i s/mixed/drained/ slurm/nodes
expect_status 1 wattif status health --wait
expect_text out "1 of 3 done, 2 missing"
expect_status 1 wattif sweep health.yaml --detach
expect_text err "starting campaign"

# A node that other jobs keep busy does not hold the check up for ever.
write impatient.yaml 'host_wait: 0s'
experiment busy 'hosts: each' 'repeat: 2'
expect_status 0 wattif sweep busy.yaml --system impatient.yaml --dry-run
expect_text out "--array=0-1%1"
expect_status 1 wattif sweep busy.yaml --system impatient.yaml
expect_text err "on n1, repetition 2: missing: the node stayed busy"

# What is cancelled after a resumption stays cancelled.
experiment again
expect_status 0 wattif sweep again.yaml --detach
expect_status 0 wattif sweep again.yaml --detach
sed -i s/PENDING/CANCELLED/ slurm/queue
expect_status 1 wattif status again --json
expect_json '[.failures[].state] == ["cancelled"]'

write sized.yaml 'command: mpirun -np {ranks} true' 'parameters: {ranks: 3}'
expect_status 0 wattif sweep sized.yaml --system slurm --dry-run
expect_text out "#SBATCH --ntasks=3"
