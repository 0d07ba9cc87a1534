#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The libraries export what their lists say, and each public header stands alone in C and C++.
# A line of a list is a promise: add lines, but take none away.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command nm cc c++

for list in "$SOURCE"/tests/api/lib*.symbols; do
  name=$(basename "$list" .symbols).so
  library=$(find "$BUILD" -name "$name" -not -path '*/_CPack_Packages/*' -print -quit)
  [[ -n $library || $name != libwattif.so ]] || fail "there is no $name"
  [[ -n $library ]] || continue
  nm -D --defined-only "$library" | cut -d ' ' -f 3 | LC_ALL=C sort | diff "$list" - ||
    fail "$name does not export what $list says"
done
if readelf -d "$(find "$BUILD" -name libwattif.so -print -quit)" | grep -Ei 'NEEDED.*(otf2|trace|yaml|sqlite|mpi)'; then
  fail "libwattif brings those into every program"
fi

strictly=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I "$SOURCE/include" -I "$BUILD/include")
for header in "$SOURCE"/include/wattif/*.h; do
  c++ -std=c++11 "${strictly[@]}" -x c++ - <<<"#include <wattif/${header##*/}>"
  [[ $header == */papi_wrapper.h ]] ||
    cc -std=c11 "${strictly[@]}" -x c - <<<"#include <wattif/${header##*/}>
int main(void) { return 0; }"
done
