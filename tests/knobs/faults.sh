# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Whichever write fails or is wattif's last, all is put back.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

make_machine
give_cpus 0-1
remember
knobs=(--knob "cpu.frequency=1GHz,cpu.uncore=1GHz,cpu.power=90W,gpu.frequency=900MHz")
try_each_write FAIL_AT 1 "${knobs[@]}"
try_each_write KILL_AT 1 "${knobs[@]}"
expect_signals_survived "${knobs[@]}"

start "${knobs[@]}"
stop KILL "-$runner"
await has_no_journal
expect_as_found "KILL of the group"

expect_status 127 wattif run "${knobs[@]}" -- ./absent
expect_as_found "a program that is not there"

expect_status 125 "${kernel[@]}" IGNORED=max_freq_khz wattif run "${knobs[@]}" -- touch ran
expect_text err "cannot set cpu.uncore=1GHz: it had no effect on package_00_die_00"
[[ ! -e ran ]] || fail "the program ran without its knob"
expect_as_found "a write without effect"

# Two entries in the journal and two changes; then nothing can be written.
expect_status 0 "${kernel[@]}" FAIL_FROM=7 wattif run --knob cpu.frequency=1GHz -- true
expect_text err "cpu.frequency was not put back"
expect_status 1 "${kernel[@]}" FAIL_FROM=1 wattif restore
expect_status 0 wattif restore
expect_text out "Put back cpu.frequency on 2 devices"
expect_as_found "wattif restore"
