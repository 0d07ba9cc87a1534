#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# libwattif's counters and the PAPI wrapper, as a user builds and runs them.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command g++

library=$(dirname "$(find "$BUILD"/lib* -name libwattif.so -print -quit)")
g++ -std=c++11 -Wall -Wextra -Werror -I"$SOURCE/include" "$SOURCE/tests/counters/user.cpp" \
  -L"$library" -Wl,-rpath,"$library" -lwattif -o user
expect_status 0 ./user
! grep -q '^faults nan' out || skip "perf_event_open is not allowed"
expect_equal "the counts" "$(sed 3d out | xargs)" "faults 1000 cycles 1 wrapper -1 500"
expect_text out "nan unknown event 'page-falts'"
expect_text err "unknown event 'NO_SUCH_THING'"
expect_text err "PAPI_CSR_FAL is unavailable"
