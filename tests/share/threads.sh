#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The hypervisor under ThreadSanitizer.
# shellcheck source-path=SCRIPTDIR source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

stress=("$BUILD/tests/bin/share_stress")
[[ -x ${stress[0]} ]] || skip "this compiler has no ThreadSanitizer"
# Older ThreadSanitizers cannot live with the widely random addresses of newer kernels.
if setarch -R true 2>/dev/null; then
  stress=(setarch -R "${stress[@]}")
fi
status=0
TSAN_OPTIONS=halt_on_error=1 "${stress[@]}" >out 2>err || status=$?
if grep -q 'FATAL: ThreadSanitizer' err; then
  skip "ThreadSanitizer cannot run here: $(head -1 err)"
fi
((status == 0)) || fail "$(cat out err)"
expect_text out "tasks"
