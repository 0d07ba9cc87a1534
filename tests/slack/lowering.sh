# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# On a stand-in cpufreq, a rank lowers a clock only if that is its own, and none stays low.
# shellcheck source=slack.sh
source "$SOURCE/tests/slack/slack.sh"

need_command taskset
taskset -c 0 true 2>/dev/null || skip "CPU 0 is not ours"
taskset -c 1 true 2>/dev/null || skip "CPU 1 is not ours"

cpus=sys/devices/system/cpu
mkdir -p $cpus/cpufreq/policy{0,1} $cpus/cpu{0,1}/topology
echo 0-1 >$cpus/online
for cpu in 0 1; do
  ln -s ../cpufreq/policy$cpu $cpus/cpu$cpu/cpufreq
  echo $cpu | tee $cpus/cpu$cpu/{topology/thread_siblings_list,cpufreq/{related,affected}_cpus}
  echo 800000 | tee $cpus/cpu$cpu/cpufreq/{scaling,cpuinfo}_min_freq
  echo 3000000 | tee $cpus/cpu$cpu/cpufreq/{scaling_{max,cur},cpuinfo_max}_freq
  echo intel_pstate >$cpus/cpu$cpu/cpufreq/scaling_driver
  echo performance >$cpus/cpu$cpu/cpufreq/scaling_governor
done >/dev/null
limit=$cpus/cpu1/cpufreq/scaling_max_freq

# bind CPUS CPUS ROUNDS: sets `job` to two ranks with those bindings, of which rank 1 waits.
bind() {
  local phases=("$(program slack-phases)" receive "$3" 20000 0 8)
  job=(--max-slowdown 50% -- "$mpirun" --bind-to none -np 1 taskset -c "$1" "${phases[@]}" :
    -np 1 taskset -c "$2" "${phases[@]}")
}

expect_put_back() {
  expect_equal "the limits" "$(cat $cpus/cpu?/cpufreq/scaling_max_freq | xargs)" "3000000 3000000"
}

# expect_sleep REASON FLAG...
expect_sleep() {
  measure 0 --policy slack "${@:2}" "${job[@]}"
  expect_decision 1 "sleep: $1"
  expect_rank 1 slack_slowed_seconds "== 0"
  expect_put_back
}

bind 0 1 5
measure 0 --policy slack "${job[@]}"
expect_decision 1 "lowest clock: the rank has its core to itself"
expect_rank 1 slack_slowed_seconds "> 0"
expect_put_back

# A clock that the user has set is not lent.
expect_sleep "the clock may not be changed" --knob cpu.frequency=2GHz
echo 0 1 >$cpus/cpu1/cpufreq/freqdomain_cpus
expect_sleep "other cores share the clock"
rm $cpus/cpu1/cpufreq/freqdomain_cpus
echo 0-1 >$cpus/cpu1/topology/thread_siblings_list
expect_sleep "the rank is not bound to one whole core"
echo 1 >$cpus/cpu1/topology/thread_siblings_list
bind 0 0,1 5
expect_sleep "the rank is not bound to one whole core"
bind 0,1 1 5
expect_sleep "another rank may run on the core"

# await_limit KHZ
await_limit() {
  local khz deadline=$((SECONDS + 60))
  until read -r khz <$limit && [[ $khz == "$1" ]]; do
    ((SECONDS < deadline)) || fail "the limit never became $1"
  done
}

# Rank 1 is killed at its low clock, and wattif with it.
# shellcheck disable=SC2016
wattif run --policy slack --max-slowdown 50% -- "$mpirun" --bind-to none \
  -np 1 taskset -c 0 "$(program slack-phases)" receive 300 200000 0 8 : \
  -np 1 taskset -c 1 sh -c 'echo $$ >rank && exec "$@"' - \
  "$(program slack-phases)" receive 300 200000 0 8 >out 2>err &
wattif=$!
taskset -cp 0 $$ >/dev/null
until await_limit 800000 && kill -STOP "$(<rank)" && sleep 0.02 && grep -q ^800000 $limit; do
  kill -CONT "$(<rank)"
done
kill -KILL $wattif "$(<rank)"
wait $wattif 2>/dev/null || true
await_limit 3000000
expect_put_back
