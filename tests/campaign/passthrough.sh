# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Input, output, exit status and signals pass through wattif run, which refuses bad usage first.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

for flag in --trace=trace --no-probe --name=plain; do
  echo "from stdin" | expect_status 3 wattif run $flag -- sh -c 'cat; echo aside >&2; exit 3'
  expect_equal stdout "$(cat out)" "from stdin"
  expect_text err aside
  expect_status 127 wattif run $flag -- no-such-program
  expect_text err "cannot run 'no-such-program'"
  expect_status 126 wattif run $flag -- "$PWD"
done

expect_status 0 wattif run --no-probe -- env
! grep -q wattif-preload out || fail "the probe was loaded in spite of --no-probe"
expect_status 0 wattif run --trace trace -- grep '^Sig[BI]' /proc/self/status
expect_equal "the program's signal state" "$(cat out)" "$(grep '^Sig[BI]' /proc/self/status)"

# A death by signal is passed on as one, not as an exit status that looks like it.
need_command python3
expect_status 0 python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
  wattif run --trace trace -- sh -c 'kill -USR2 $$'
expect_equal "the end of the program" "$(cat out)" "-$(kill -l USR2)"

for signal in TERM HUP USR1 XCPU RTMIN; do
  expect_status 9 wattif run --trace trace -- \
    sh -c "trap 'exit 9' $signal; kill -$signal \$PPID; while :; do sleep 0.05; done"
done
# Real-time signals queue, so one that came both directly and through wattif would count twice.
for target in 0 'os.getppid()'; do
  expect_status 0 setsid --wait wattif run -- python3 -c "import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGRTMIN])
os.kill($target, signal.SIGRTMIN)
print([signal.sigtimedwait([signal.SIGRTMIN], seconds) is not None for seconds in (10, 0.2)])"
  expect_equal "the deliveries of a signal to $target" "$(cat out)" "[True, False]"
done
[[ ! -e trace ]] || fail "an empty trace folder was left"

# refused TEXT OPTION...
refused() {
  expect_status 125 wattif run "${@:2}" -- touch started
  expect_text err "$1"
  [[ ! -e started ]] || fail "the program was started"
}

mkdir work foreign
echo precious >work/thesis.tex
echo "not ours" >foreign/traces.otf2
refused "it holds 'thesis.tex'" --trace work
refused "neither empty nor a trace of wattif's" --trace foreign
refused "Not a directory" --trace work/thesis.tex
refused "cannot use ''" --trace ''
refused "drop one of them" --trace trace --no-probe
refused "did you mean --trace?" --trase trace
refused "did you mean 'page-faults'" --events page-fualts
refused "--events needs a list" --events ''
refused "--repeat" --repeat 0
refused "--interval" --interval 5
refused "between 1ms and a day" --interval 1us
refused "kernel" --count-in everywhere
refused "KEY=VALUE" --tag lonely
WATTIF_SPOOL=work/thesis.tex refused "cannot make a spool" --trace trace
expect_equal "the user's files" "$(cat work/* foreign/*)" $'precious\nnot ours'
expect_status 125 wattif run --trace trace
expect_text err "run needs a command"
wattif run --json -- true >/dev/full 2>err || expect_equal "the status on a full disk" $? 125
expect_text err "No space left"
