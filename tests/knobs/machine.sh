# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What the tests of knobs share: a made-up machine, and ways to end a run on it.
# shellcheck source=../meters/tree.sh
source "$SOURCE/tests/meters/tree.sh"

export LD_LIBRARY_PATH=$BUILD/tests/meters/stand-in
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
unset SLURMD_NODENAME
cpus=sys/devices/system/cpu
uncore=$cpus/intel_uncore_frequency
kernel=(env LD_PRELOAD="$BUILD/tests/knobs/libkernel_stand_in.so")
mkdir -p sys nvml
mkdir -m 700 state

# fill FOLDER FILE=TEXT...
fill() {
  local folder=$1 pair
  shift
  mkdir -p "$folder"
  for pair; do echo "${pair#*=}" >"$folder/${pair%%=*}"; done
}

# Two packages of two CPUs, and two GPUs. No limit is at the hardware's own.
make_machine() {
  local i
  fill $cpus online=0-3
  fill $cpus/intel_pstate no_turbo=0
  for i in 0 1 2 3; do
    fill $cpus/cpu$i/topology physical_package_id=$((i / 2))
    fill $cpus/cpu$i/cpufreq cpuinfo_min_freq=800000 cpuinfo_max_freq=3500000 \
      scaling_min_freq=1500000 scaling_max_freq=$((3000000 + i * 100000)) scaling_governor=ondemand
  done
  for i in 0 1; do
    fill $uncore/package_0${i}_die_00 initial_min_freq_khz=800000 initial_max_freq_khz=3000000 \
      min_freq_khz=1200000 max_freq_khz=2900000
    fill sys/class/powercap/intel-rapl:$i name=package-$i enabled=$i constraint_0_name=short_term \
      constraint_0_power_limit_uw=250000000 constraint_1_name=long_term \
      constraint_1_power_limit_uw=190000000 constraint_1_max_power_uw=200000000
    fill nvml/$i uuid=GPU-$i "sm_clocks=1380 1200 900" "memory_clocks=877 405" sm_mhz=1380 \
      limit_milliwatts=280000 least_milliwatts=100000 most_milliwatts=300000
  done
}

# give_cpus LIST: the job's cpuset.
give_cpus() {
  fill "sys/fs/cgroup$(cat /proc/self/cpuset 2>/dev/null)" cpuset.cpus.effective="$1"
}

snapshot() {
  grep -r '' sys/ nvml --exclude-dir=cgroup
}

remember() {
  snapshot | sort >first
}

expect_as_found() {
  snapshot | sort | diff first - >changes || fail "after $1: $(cat changes)"
  has_no_journal || fail "a journal is left after $1"
}

has_no_journal() {
  ! compgen -G 'state/*' >/dev/null
}

# start OPTION...: a run that waits, as the process group $runner.
start() {
  rm -f started
  set -m
  "${kernel[@]}" wattif run --quiet "$@" -- sh -c ': >started; exec sleep 100' &
  set +m
  runner=$!
  await test -e started
}

# stop SIGNAL TARGET
stop() {
  kill "-$1" -- "$2"
  wait "${2#-}" 2>/dev/null || true
}

# Kills the run and its guardian, as when a job's whole cgroup is killed.
abandon() {
  kill -KILL "$(pgrep -P "$runner" -x knob-guardian)"
  stop KILL "-$runner"
  await is_abandoned
}

is_abandoned() {
  local journals=(state/*)
  ! grep -q "OFDLCK.*:$(stat -c %i state) " /proc/locks && [[ -e ${journals[0]} ]]
}

# expect_signals_survived OPTION...
expect_signals_survived() {
  local signal
  for signal in TERM INT KILL; do
    start "$@"
    snapshot | sort | cmp -s first - && fail "$* changed nothing"
    stop $signal "$runner"
    [[ $signal != KILL ]] || await has_no_journal
    expect_as_found $signal
  done
}

# try_each_write FAULT STRIDE OPTION...: injects it at every STRIDE-th write, until none is left.
# Were a file left changed, later runs would keep it so; thus one look at the end finds it.
try_each_write() {
  local fault=$1 stride=$2 at=1 status
  shift 2
  for (( ; ; at += stride)); do
    status=0
    { "${kernel[@]}" "$fault=$at" wattif run --quiet --no-probe "$@" -- true; } 2>err || status=$?
    [[ -e fired ]] || break
    rm fired
    case $fault:$status in
    FAIL_AT:0 | FAIL_AT:125) has_no_journal || fail "$fault=$at left a journal: $(cat err)" ;;
    KILL_AT:137) await has_no_journal ;;
    *) fail "$fault=$at ended with $status: $(cat err)" ;;
    esac
  done
  ((at > 1 && status == 0)) || fail "no write failed, or the last run did: $(cat err)"
  expect_as_found "$fault at each write"
}
