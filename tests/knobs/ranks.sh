# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Inside a launcher, a knob holds for a rank that starts its program after the others have ended.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

make_machine
remember
mkdir spool
export WATTIF_SPOOL=$PWD/spool OMPI_COMM_WORLD_SIZE=3 PMIX_NAMESPACE=late

is_ready() {
  compgen -G "spool/.*/rank-$1.ready" >/dev/null
}

start_rank() {
  OMPI_COMM_WORLD_RANK=$1 wattif run --quiet --knob cpu.frequency=2GHz -- \
    cat $cpus/cpu0/cpufreq/scaling_max_freq >"seen-$1" &
}

start_rank 0
await is_ready 0
start_rank 1
late=$!
await is_ready 1
kill -STOP $late
start_rank 2
await test -s seen-0 -a -s seen-2
sleep 0.2
kill -CONT $late
wait
expect_equal "what the ranks saw" "$(cat seen-* | xargs)" "2000000 2000000 2000000"
expect_as_found "a late rank"
