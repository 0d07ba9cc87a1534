# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# wattif run measures a tree of processes, and keeps the run however the program ends.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

last() {
  expect_status 0 wattif show last --json
  expect_json "$1"
}

# GNU time sees the same processes through the same call, but for its own.
need_command /usr/bin/time
expect_status 0 wattif run --name pipe --param n=3 --tag os=linux -- /usr/bin/time -o used.txt -f '%U %S %e' \
  sh -c 'head -c 100M /dev/zero | cksum | cut -d" " -f2; sleep 0.1'
expect_equal "the output" "$(cat out)" 104857600
expect_text err "elapsed"
read -r user system elapsed <used.txt
last ".name == \"pipe\" and .parameters.n == 3 and .tags.os == \"linux\" and .status == \"ok\"
  and (.metrics.cpu_seconds.value - $user - $system | . > -0.001 and . < 0.1)
  and .metrics.wall_seconds.value >= $elapsed and .metrics.wall_seconds.source == \"measured\""
last '.metrics.mpi_seconds | .value == null and .source == "unavailable"'
mkdir no-sysfs
WATTIF_SYSFS=no-sysfs expect_status 0 wattif run --json -- echo aside
expect_json '.metrics.energy_joules | .value == null and .source == "unavailable" and .covers == []'
expect_equal "the program's output under --json" "$(cat err)" aside

# The program finds its folder and its descriptors as it would without us.
expect_status 0 wattif run --quiet -- ls -A . /proc/self/fd
expect_equal "what the program sees" "$(cat out)" "$(ls -A . /proc/self/fd)"
[[ ! -s err ]] || fail "--quiet printed $(cat err)"
expect_equal "the spools left" "$(find . -name '.wattif-*')" ""

expect_status 3 wattif run -- sh -c 'exit 3'
last '.status == "failed" and .exit_status == 3'
expect_status 137 wattif run -- sh -c 'kill -KILL $$'
expect_text err "killed by signal 9"
last '.status == "killed" and .exit_status == 137 and .metrics.wall_seconds.value > 0'
expect_status 143 wattif run --repeat 3 -- sh -c "kill -TERM \$PPID; exec sleep 20"
last '.status == "interrupted" and (.repetitions | length) == 1'

# Each repetition reads its input from the start, and is a run of its own.
echo 7 >input
expect_status 0 wattif run --name thrice --repeat 3 -- cat <input
expect_equal "the output of three runs" "$(xargs <out)" "7 7 7"
expect_text err "medians of 3 runs"
expect_status 0 wattif list thrice --json
expect_json 'length == 3 and (map(.batch) | unique | length) == 1'
last ".metrics.wall_seconds.value == $(jq 'map(.metrics.wall_seconds.value) | sort[1]' out)"

# With nowhere for the probe to write, the program still runs.
WATTIF_SPOOL=input expect_status 0 wattif run -- echo ran
expect_text out ran
expect_text err "MPI, regions and GPU kernels were not measured"
