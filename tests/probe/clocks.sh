# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Traces timed by CPU time or a counter have the work that the program is known to do, and none of
# its waiting.
# shellcheck source=tracing.sh
source "$SOURCE/tests/probe/tracing.sh"
need_command jq

library=$(dirname "$(find "$BUILD"/lib* -name libwattif.so -print -quit)")
cc -O2 -c "$SOURCE/tests/counters/one_block.c" -o plain.o
cc -O2 -c "$SOURCE/tests/counters/one_block.c" -o counted.o -fsanitize-coverage=trace-pc
for name in plain counted; do
  "$mpicc" -O2 "$SOURCE/tests/probe/programs/waiting.c" $name.o -o $name -pthread \
    -L"$library" -Wl,-rpath,"$library" -lwattif
done

# trace ARGUMENT...: leaves what the run said in the file said, and the summary in the file out.
trace() {
  expect_status 0 wattif run --quiet --trace t "$@"
  mv err said
  expect_clean t
  expect_status 0 wattif trace t --json
}

trace --trace-clock cpu --name quiet -- "$mpirun" -np 2 ./plain
expect_text said "timed by CPU time"
expect_json '.clock == "cpu" and .clock_rate == null and .recorded_seconds > 0.29'
expect_json '.max_compute_seconds | . > 0.059 and . < 0.07'
expect_json '.min_compute_seconds | . > 0.019 and . < 0.03'
expect_json '.warnings == []'

# An interrupted poll leaves a block.
trace --trace-clock blocks --trace-rate 1e6 -- "$mpirun" -np 2 ./counted
expect_json '.clock == "blocks" and .clock_rate == 1e6 and .clock_rate_origin == "as given"'
expect_json '.max_compute_seconds == 0.3 and (.min_compute_seconds | . >= 0.1 and . < 0.102)'
expect_status 0 wattif replay t --machine fattree --json
expect_json '.jobs[0] | .clock == "blocks" and (.predicted_seconds | . > 0.3 and . < 0.303)'
expect_status 0 wattif replay t --machine fattree --set node.counter_rate=4e6 --json
expect_json '.jobs[0].predicted_seconds | . > 0.075 and . < 0.076'
expect_status 0 wattif replay t --machine fattree --set node.counter_rate=4e6
expect_text out "timed by blocks at 4e+06 a second, the machine's"

[[ $abi == openmpi ]] || exit 0

# A quiet run of the ordinary build gives the time that the blocks take.
quiet=$(wattif show quiet --json |
  jq '[.values[] | select(.name == "wall_seconds_outside_mpi") | .value] | add')
trace --trace-clock blocks --trace-rate quiet -- "$mpirun" -np 2 ./counted
expect_json "(.compute_seconds / $quiet - 1 | fabs) < 1e-3"
trace --trace-clock blocks --trace-rate quiet -- "$mpirun" -np 3 ./counted
expect_json '.clock_rate_origin | startswith("estimated")'

# One that counted the event gives the rate.
measure 0 --name short --events blocks -- "$mpirun" -np 1 true
expect_status 125 wattif run --trace t --trace-clock blocks --trace-rate short -- touch started
expect_text err "has neither blocks nor MPI ranks"
measure 0 --name short --events blocks -- "$mpirun" -np 2 ./counted
rate=$(jq '.metrics | .blocks_outside_mpi.value / .cpu_seconds_outside_mpi.value' out)
trace --trace-clock blocks --trace-rate short -- "$mpirun" -np 2 ./counted with-a-thread
expect_json "(.clock_rate / $rate - 1 | fabs) < 1e-9"
expect_json '.warnings[0] | test("threads that call no MPI")'

# Inside the launcher, with an event of the kernel's and no rate.
if wattif doctor --events | grep -q task-clock; then
  expect_status 0 "$mpirun" -np 2 wattif run --quiet --trace t --trace-clock task-clock -- ./plain
  expect_status 0 wattif trace t --json
  expect_json '(.clock_rate_origin | test("estimated")) and .max_compute_seconds > 0.03'
fi

expect_status 0 wattif run --quiet --trace uncounted --trace-clock blocks -- "$mpirun" -np 2 ./plain
expect_text err "could not count blocks: the program must be built with -fsanitize-coverage"
expect_refusal "incomplete" wattif replay uncounted --machine fattree

while IFS='|' read -r message flags; do
  # shellcheck disable=SC2086 # the flags are several words
  expect_status 125 wattif run $flags -- touch started
  expect_text err "$message"
done <<END
needs --trace DIR|--trace-clock cpu
did you mean 'blocks'|--trace t --trace-clock bloks
one event|--trace t --trace-clock blocks,cycles
needs an event|--trace t --trace-clock cpu --trace-rate 1e9
is not between|--trace t --trace-clock blocks --trace-rate 0
is not between|--trace t --trace-clock blocks --trace-rate nan
--trace-rate|--trace t --trace-clock blocks --trace-rate no-such-run
END
if ! wattif doctor --events | grep -qw instructions; then
  expect_status 125 wattif run --trace t --trace-clock instructions -- touch started
  expect_text err "instructions cannot be counted"
fi
[[ ! -e started ]] || fail "a refused program was started"
