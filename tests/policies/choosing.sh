# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Policies are chosen by name or loaded from a library, and a bad one changes nothing.
# shellcheck source=node.sh
source "$SOURCE/tests/policies/node.sh"
need_command cc

# sh await FILE TEXT: a program that ends when the file holds that, or fails after 20 s.
cat >await <<'END'
for _ in $(seq 400); do grep -qsx "$2" "$1" && exit; sleep 0.05; done
exit 1
END
build() {
  cc -shared -fPIC -I"$SOURCE/include" "$@"
}

build -std=c11 -Wall -Werror -o mine.so "$SOURCE/examples/policy.c"
expect_status 0 wattif run --policy ./mine.so -- sh await cpu_clock 1500000
expect_put_back
expect_decision "cpu.frequency=1.5GHz: a long wait"
expect_json '.metrics.policy_decisions.value >= 1 and .metrics.policy_idle_seconds.value >= 0.5'
if command -v c++ >/dev/null; then
  c++ -fsyntax-only -Wall -Werror -I"$SOURCE/include" -x c++ "$SOURCE/examples/policy.c"
fi

expect_status 0 wattif run --policy static:share=60% -- sh await nvml/0/locked_sm_mhz 900
expect_text err "keeps to no --max-slowdown"
expect_put_back
expect_decision "cpu.frequency=1.8GHz,gpu.frequency=900MHz: the rule is fixed"

# A knob that the user has set is not the policy's.
expect_status 0 wattif run --policy minmax --knob cpu.frequency=2GHz -- \
  sh -c 'sh await nvml/0/locked_sm_mhz 300 && cat cpu_clock'
expect_equal "the CPU's clock" "$(<out)" 2000000
expect_put_back

# A knob that fails ends the policy's work, and not the program's.
expect_status 0 wattif run --policy minmax -- sh -c 'echo 100 >nvml/0/busy
  sh await nvml/0/locked_sm_mhz 1500 && sh await cpu_clock 1000000 && touch nvml/0/denied &&
  echo 0 >nvml/0/busy && sh await cpu_clock 3000000 && rm nvml/0/denied'
expect_text err "the policy was stopped"
expect_put_back

# The first version of control groups has the job's CPU time elsewhere.
rm "$(readlink cpu_use)"
group=$(sed -n 's|/step_.*||; s/.*cpuacct://p' /proc/self/cgroup)
usage=sys/fs/cgroup/cpuacct/$group/cpuacct.usage
put "$usage" 0
expect_status 0 wattif run --policy minmax -- timeout 20 sh -c "sh await cpu_clock 1000000 &&
  while grep -qx 1000000 cpu_clock; do date +%s%N 1<>'$usage'; done"
expect_decision "cpu.frequency=3GHz,gpu.frequency=300MHz: the GPU is idle"

expect_status 0 wattif run --policy adaptive -- sleep 0.1
expect_text err "claims no saving"
expect_status 0 wattif show last --json
expect_json '.metrics.policy_saved_joules.value == null'

# expect_refused POLICY TEXT
expect_refused() {
  expect_status 125 wattif run --policy "$1" -- touch ran
  expect_text err "$2"
  [[ ! -e ran ]] || fail "the program ran under $1"
}

echo 'int nothing;' | build -x c -o empty.so -
echo 'const long wattif_policy_table[8];' | build -x c -o hollow.so -
expect_refused adaptiv "did you mean 'adaptive'"
expect_refused adaptive:fast "takes no options"
expect_refused static:share=150% "static:share=75%"
expect_refused ./absent.so "cannot load"
expect_refused empty.so "must define wattif_policy_table"
expect_refused ./hollow.so "needs its size"
rm -r sys/devices nvml
expect_refused adaptive "needs a clock"
