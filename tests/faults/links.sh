#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Temporary files are private, and no planted link is followed. The journal of knobs and the table
# of cores have tests of their own.
# shellcheck disable=SC2016 # the programs have variables of their own
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

umask 0
echo precious >victim
expect_status 0 wattif run -- sh -c 'find "$WATTIF_PROBE_SPOOL" -perm /077; ls "$WATTIF_PROBE_SPOOL"/orders'
expect_equal "what is open to others in the spool" "$(wc -l <out)" 1

WATTIF_STORE=$PWD/victim/runs.db expect_status 0 wattif run -- true
expect_equal "the mode of a result outside the store" "$(stat -c %a wattif-*.json)" 600

# Two ranks by hand. The first plants a link where its wattif will write.
plant='ln -s "$PWD/victim" "$WATTIF_PROBE_SPOOL/rank-$PMI_RANK.new"'
PMI_SIZE=2 PMI_RANK=1 wattif run -- sh -c "$plant" &
PMI_SIZE=2 PMI_RANK=0 expect_status 0 wattif run -- sh -c "$plant"
wait $!

use_stand_in_slurm
write e.yaml 'command: "true"' 'system: slurm' 'repeat: 2' 'warmup: 0'
expect_status 0 wattif sweep e.yaml --detach
campaign=.store/runs.db.campaigns/e/current
ln -s "$PWD/victim" $campaign/logs/1-0.log
SLURM_ARRAY_TASK_ID=0 expect_status 1 bash "$(head -1 slurm/submitted)"
mv $campaign/journal journal
ln -s "$PWD/victim" $campaign/journal
expect_status 1 wattif status e
expect_text err "cannot write"
mv journal $campaign/journal
expect_equal "the linked file" "$(cat victim)" precious

if ((EUID == 0)) && chown 65534 victim 2>/dev/null; then
  mkdir -m 1777 public
  mkdir mine
  for name in trace runs.db.campaigns; do
    ln -s ../mine public/$name
  done
  ln -s ../mine/new public/runs.db
  chown -h 65534 public/*
  expect_status 125 wattif run --trace public/trace -- true
  WATTIF_STORE=public/runs.db expect_status 1 wattif sweep e.yaml
  WATTIF_STORE=public/runs.db expect_status 0 wattif run -- true
  expect_text err "wattif import"
  expect_equal "what came through the links" "$(ls -A mine)" ""

  # A look at a colleague's campaign submits none of its commands.
  write slurm/refusal 'sbatch: error: AssocMaxSubmitJobLimit'
  write slurm/most 0
  cp e.yaml theirs.yaml
  expect_status 0 wattif sweep theirs.yaml --detach
  rm slurm/{refusal,most}
  : >slurm/submitted
  chown 65534 .store/runs.db.campaigns/theirs/current/plan.json
  expect_status 0 wattif status theirs
  [[ ! -s slurm/submitted ]] || fail "another user's commands were submitted"
  chown 0 .store/runs.db.campaigns/theirs/current/plan.json
  expect_status 0 wattif status theirs
  [[ -s slurm/submitted ]] || fail "our own commands were not submitted"
fi
