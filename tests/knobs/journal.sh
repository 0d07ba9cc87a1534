# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What outlives a killed guardian, what two wattifs may do at once, and whom a journal obeys.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"
need_command pgrep

make_machine
remember
limit=$cpus/cpu0/cpufreq/scaling_max_freq
knobs=(--knob "cpu.frequency=1GHz,gpu.frequency=900MHz")

start "${knobs[@]}"
abandon
expect_status 0 wattif run -- cat $limit
expect_equal "the next run's limit" "$(cat out)" 3000000
expect_text err "an earlier run had left cpu.frequency on 4 devices"
expect_as_found "the next run"

give_cpus 0-1
CUDA_VISIBLE_DEVICES=0 start "${knobs[@]}"
expect_status 0 wattif restore --json
expect_json '.in_use == 1 and .restored == []'
give_cpus 1-2
expect_status 125 wattif run --knob cpu.frequency=2GHz -- true
expect_text err "another wattif holds it on cpu1"
give_cpus 2-3
CUDA_VISIBLE_DEVICES=1 expect_status 0 wattif run --knob cpu.frequency=2GHz,gpu.frequency=1.2GHz \
  -- cat $cpus/cpu{0..3}/cpufreq/scaling_max_freq nvml/{0,1}/locked_sm_mhz
expect_equal "the limits" "$(xargs <out)" "1000000 1000000 2000000 2000000 900 1200"
abandon
journal=$(echo state/*)
expect_equal "the journal's mode" "$(stat -c %a "$journal")" 600

expect_ignored() {
  expect_status 0 wattif restore
  expect_equal "the limit after $1" "$(cat $limit)" 1000000
}

WATTIF_SYSFS=$PWD/other expect_ignored "another tree's restore"
chmod 666 "$journal"
expect_ignored "a journal that others may write"
expect_text err "no private file of yours"
expect_status 0 wattif run --knob cpu.frequency=2GHz -- true
expect_text err "no private file of yours"
chmod 600 "$journal"
if ((EUID == 0)); then
  chown 12345 "$journal"
  expect_ignored "another user's journal"
  chown 0 "$journal"
fi
mv "$journal" kept
ln -s "$PWD/kept" "$journal"
expect_ignored "a symbolic link"
ln -f kept "$journal"
expect_ignored "a hard link"
rm "$journal"
IFS=- read -ra parts <<<"$journal"
cp -p kept "${journal/-${parts[4]}-/-0-}"
expect_ignored "a journal from before the boot"
has_no_journal || fail "the stale journal is still there"

# A job with other CPUs and GPUs restores it all the same, and a torn entry does no harm.
mv kept "$journal"
printf cpu.freq >>"$journal"
CUDA_VISIBLE_DEVICES=1 expect_status 0 wattif restore --json
expect_json '.restored == ["cpu.frequency on 2 devices", "gpu.frequency on 1 device"]'
expect_as_found "wattif restore"

mkdir -m 777 open
ln -s state link
for folder in open link; do
  WATTIF_STATE=$folder expect_status 125 wattif run "${knobs[@]}" -- true
  expect_text err "cannot keep the journal in $folder"
done
expect_as_found "an unsafe folder"
