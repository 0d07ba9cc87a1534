# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Policies are chosen by name or loaded from a library, and a bad one changes nothing.
# shellcheck source=node.sh
source "$SOURCE/tests/policies/node.sh"
need_command cc

# sh until FILE TEXT: a program that ends when the file holds that, or fails after 20 s.
cat >until <<'END'
for _ in $(seq 400); do grep -qsx "$2" "$1" && exit; sleep 0.05; done
exit 1
END
build() {
  cc -shared -fPIC -I"$SOURCE/include" "$@"
}

build -std=c11 -Wall -Werror -o mine.so "$SOURCE/examples/policy.c"
expect_status 0 wattif run --policy ./mine.so -- sh until cpu_clock 1500000
expect_put_back
expect_decision "cpu.frequency=1.5GHz: a long wait"
expect_json '.metrics.policy_decisions.value >= 1 and .metrics.policy_idle_seconds.value >= 0.5'
if command -v c++ >/dev/null; then
  c++ -fsyntax-only -Wall -Werror -I"$SOURCE/include" -x c++ "$SOURCE/examples/policy.c"
fi

expect_status 0 wattif run --policy static:share=60% -- sh until nvml/0/locked_sm_mhz 900
expect_text err "keeps to no --max-slowdown"
expect_put_back
expect_decision "cpu.frequency=1.8GHz,gpu.frequency=900MHz: the rule is fixed"

# A knob that the user has set is not the policy's.
expect_status 0 wattif run --policy minmax --knob cpu.frequency=2GHz -- \
  sh -c 'sh until nvml/0/locked_sm_mhz 300 && cat cpu_clock'
expect_equal "the CPU's clock" "$(<out)" 2000000
expect_put_back

# A knob that fails ends the policy's work, and not the program's.
expect_status 0 wattif run --policy minmax -- sh -c 'echo 100 >nvml/0/busy
  sh until nvml/0/locked_sm_mhz 1500 && sh until cpu_clock 1000000 && touch nvml/0/denied &&
  echo 0 >nvml/0/busy && sh until cpu_clock 3000000 && rm nvml/0/denied'
expect_text err "the policy was stopped"
expect_put_back

expect_status 0 wattif run --policy adaptive -- sleep 0.1
expect_text err "claims no saving"
expect_status 0 wattif show last --json
expect_json '.metrics.policy_saved_joules.value == null'

echo 'int nothing;' | build -x c -o empty.so -
echo 'const long wattif_policy_table[8];' | build -x c -o hollow.so -
expect_refusal "did you mean 'adaptive'" wattif run --policy adaptiv -- touch ran
expect_refusal "takes no options" wattif run --policy adaptive:fast -- touch ran
expect_refusal "static:share=75%" wattif run --policy static:share=150% -- touch ran
expect_refusal "cannot load" wattif run --policy ./absent.so -- touch ran
expect_refusal "must define wattif_policy_table" wattif run --policy empty.so -- touch ran
expect_refusal "needs its size" wattif run --policy ./hollow.so -- touch ran
rm -r sys/devices nvml
! wattif run --policy adaptive -- touch ran 2>err || fail "it ran with no knob"
expect_text err "needs a clock"
[[ ! -e ran ]] || fail "the program ran"
