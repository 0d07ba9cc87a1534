#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# A tuning that is interrupted or cancelled puts the knobs back, and resumes where it was.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"

make_cpu
make_meter
snapshot >found
knee_curve 1200000 100000 2400000 1200000 100e6 >cpu.curve
# Until `open` exists, it hangs as soon as the clock is lowered.
write gate.sh "grep -q 2400000 $policy/scaling_max_freq || [ -e open ] || { touch hangs; sleep 100; }" \
  "exec obey 0.05 ${cpu[*]}"
search=(--shared-meter --name gate --max-slowdown 1000% --trials 2 -- sh gate.sh)

wattif tune "${search[@]}" &>tracker &
tracker=$!
await test -e hangs
kill -INT "$tracker"
expect_status 130 wait "$tracker"
expect_unchanged
expect_stored gate-trial 2

rm hangs
expect_status 0 wattif tune --detach "${search[@]}"
await test -e hangs
expect_status 0 wattif status
expect_text out "tuning running after 2 runs"
expect_status 0 wattif cancel gate
expect_text out "tune again to resume"
expect_unchanged

# As in a job, all runs wait in the inbox, where --policy tuned finds the result.
touch open
SLURM_JOB_ID=1 expect_status 0 wattif tune --json "${search[@]}"
expect_text err resuming
expect_text err "run 3,"
! grep -q "run 2," err || fail "a finished run was made again"
cp out tuned
expect_status 0 wattif run --name gate --policy tuned --json -- true
expect_json ".parameters | length == 1 and . == $(jq .best.settings tuned)"
expect_stored gate-trial "$(jq '[.trials[].runs] | add' tuned)"

use_stand_in_slurm
expect_status 0 tune --system slurm --resource time=2h --resource gpus=1 --dry-run -- true
expect_text out "--exclusive"
expect_text out "--gres=gpu:1"

if command -v mpirun >/dev/null; then
  expect_status 0 mpirun -np 2 wattif run --name gate --policy tuned --json -- \
    sh -c "cat $policy/scaling_max_freq >>seen; until [ \$(wc -l <seen) = 2 ]; do sleep 0.05; done"
  expect_json ".parameters == $(jq .best.settings tuned)"
  ! grep -q 2400000 seen || fail "the ranks ran at the full clock"
fi
expect_unchanged
