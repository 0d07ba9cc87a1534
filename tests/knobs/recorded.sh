# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# On a real machine's tree, every file holds its first value again however a run ends.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"
need_shared energy/data/sysfs

# With a second argument, a fault is injected at each write of a job that has all the CPUs.
tar -xf "$SHARED/energy/data/sysfs/$1.tar.gz" --strip-components=1
remember
knobs=(--knob cpu.frequency=2GHz --knob cpu.turbo=off)
[[ ! -d $uncore ]] || knobs+=(--knob cpu.uncore=1.6GHz)

expect_status 0 wattif run "${knobs[@]}" -- sh -c "cat $cpus/cpu[0-9]*/cpufreq/scaling_max_freq"
expect_equal "every limit" "$(sort -u out)" 2000000
expect_as_found "a normal exit"
expect_signals_survived "${knobs[@]}"

if (($# > 1)); then
  try_each_write FAIL_AT 1 "${knobs[@]}"
else
  give_cpus 2-3
  try_each_write FAIL_AT 1 --knob cpu.frequency=2GHz
fi
