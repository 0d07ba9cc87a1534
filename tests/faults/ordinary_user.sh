#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# The commands work without root, with a decimal comma, and with everything in an awkward folder.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"
need_command localedef setpriv

home="$PWD/Jürgen's très bon dossier"
mkdir -p "$home"/{tmp,locales}
cd "$home"
cp -a "$BUILD"/{bin,lib*/} "$BUILD/tests/tune/obey" "$BUILD/tests/bin/local_numbers-$1" .
mpirun=$2
write comma LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' 'END LC_NUMERIC'
localedef -c -f ANSI_X3.4-1968 -i ./comma locales/comma 2>/dev/null || true # it misses the rest
make_cpu
make_meter
knee_curve 1200000 100000 2400000 1200000 100e6 >cpu.curve
snapshot >found

user=()
if ((EUID == 0)); then
  user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  chown -R 65534:65534 . 2>/dev/null || skip "there is no other user here"
  chmod a+rx "$scratch"
fi
user+=(env HOME="$home" TMPDIR="$home/tmp" WATTIF_STORE="$home/mes résultats/runs.db"
  WATTIF_STATE="$home/l'état" WATTIF_SYSFS="$home/sys" PATH="$home/bin:/usr/bin:/bin"
  LD_LIBRARY_PATH="$home/lib:$home/lib64" LOCPATH="$home/locales" LC_ALL=comma)
succeed() {
  expect_status 0 "${user[@]}" wattif "$@"
}

succeed run --name solver --trace "la tracé" --interval 0.05s --policy slack:timeout=0.5ms -- \
  "$mpirun" -np 2 "./local_numbers-$1"
expect_equal "the program's own numbers" "$(xargs <out)" "1,5 1,5"
expect_text err "traced 2 ranks"
succeed show last --json
expect_json 'any(.values[]; .part == "Lösung" and .rank == 1)'
expect_json 'any(.values[]; (.name | endswith("residual")) and .value == 0.25)'
expect_json 'any(.values[]; .name == "slack_waits" and .rank == 1)'
succeed replay solver --machine fattree --vary link.latency=0.5us,1.5us --json
expect_json '[.. | .predicted_seconds? | numbers] | length > 0'

succeed run --knob cpu.frequency=1.5GHz -- cat "$policy/scaling_max_freq"
expect_equal "the clock" "$(cat out)" 1500000
succeed share run -- true
write é.yaml 'command: echo {x}' 'parameters: {x: {from: 0.5, to: 1, step: 0.5}}' 'repeat: 1' 'warmup: 0'
succeed sweep é.yaml
succeed list --where name=é --json
expect_json 'map(.parameters.x) | sort == [0.5, 1]'
succeed tune --shared-meter --trials 1 --max-slowdown 1000% -- ./obey 0.002 "${cpu[@]}"
expect_unchanged

succeed export --format json --output "à garder.json"
succeed import "à garder.json"
succeed report --output "le rapport.html"
succeed history solver
succeed doctor
chmod -R a-w "mes résultats"
succeed status é
expect_text out "2 of 2"
chmod -R u+w "mes résultats"
expect_equal "what is left in TMPDIR" "$(find tmp -mindepth 1 -name '*wattif*')" ""
