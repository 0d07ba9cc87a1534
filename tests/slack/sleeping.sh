# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Without cpufreq a waiting rank sleeps, and the program sees nothing of it.
# shellcheck source=slack.sh
source "$SOURCE/tests/slack/slack.sh"

late=("$mpirun" -np 2 "$(program slack-late)")
measure 0 -- "${late[@]}"
mv printed expected
expect_equal "the lines printed" "$(wc -l <expected)" 8
expect_equal "the waits without the policy" "$(of_rank 1 "" slack_waits)" null

# expect_sleep ARGUMENT...
expect_sleep() {
  measure 0 --max-slowdown 50% "$@"
  diff expected printed || fail "the results differ with $*"
  expect_rank 1 slack_slept_seconds "> 0"
  expect_rank 1 slack_slept_seconds "< $(of_rank 1 "" mpi_seconds)"
  expect_rank 1 slack_slowed_seconds "== 0"
  expect_decision 1 "sleep: this host has no cpufreq"
}

expect_sleep --policy slack --trace trace -- "${late[@]}"
expect_clean trace
expect_sleep --policy slack:timeout=100us -- "${late[@]}" threads

# Rank 0 has no policy, and rank 1 waits by testing, which its profile does not show.
expect_sleep --policy slack:hook=off -- "$mpirun" -np 1 env -u LD_PRELOAD "${late[-1]}" : \
  -np 1 "${late[-1]}"
expect_text err "slack acted only in MPI_Recv"
expect_json 'all(.values[]; .part // "" | test("MPI_(Test|Iprobe|Improbe)") | not)'

measure 0 --policy slack:timeout=100s -- "$mpirun" -np 2 "$(program slack-phases)" \
  receive 2 5000 0 8
expect_rank 1 slack_waits "== 0"

expect_status 125 wattif run --policy slack:timeout=5 -- true
expect_text err "'5' is not a time"
expect_status 125 wattif run --policy slack --no-probe -- true
expect_text err "leave out --no-probe"

# Its only wait is in a collective, which only a hook reaches.
need_command "$(beside_mpicc mpifort)" gfortran
"$(beside_mpicc mpifort)" -o late "$SOURCE/tests/slack/programs/late.f90"
measure 0 --policy slack --max-slowdown 50% -- "$mpirun" -np 2 ./late
grep -q "no known hook" err || expect_rank 1 slack_slept_seconds "> 0"
