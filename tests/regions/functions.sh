# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Programs built with -finstrument-functions get call paths by name.
# shellcheck source=regions.sh
source "$SOURCE/tests/regions/regions.sh"

need_command cc c++ strip
programs=$SOURCE/tests/regions/programs
folder=$(dirname "$(find "$BUILD" -name libwattif.so)")
flags=(-finstrument-functions -I"$SOURCE/include" -L"$folder" -L. "-Wl,-rpath,$folder:$PWD")
cc "${flags[@]}" -shared -fPIC -o libpart.so "$programs/library.c"

check_calls() {
  "$@" "${flags[@]}" -o calls "$programs/calls.c" -lpart -lwattif
  measure 0 -- ./calls
  # Elsewhere, a function with a large frame may be taken for a child of an abandoned one.
  [[ $(uname -m) != x86_64 ]] || expect_run 'visits("region")["main/large_frame"] == 1'
  expect_run 'visits("region") | with_entries(select(.key | test("recurse/|large") | not)) == {
    main: 1, "main/doomed": 4, "main/doomed/jump": 4, "main/small_frame": 1,
    "main/small_frame/inlined": 1, "main/recurse": 1, "main/phase": 1, "main/phase/in_library": 1,
    "main/phase/in_library/hidden": 1, "main/stop": 1}'
  expect_run 'visits("region") | [keys[] | select(test("recurse"))] | length == 63'
}

check_throws() {
  "$@" "${flags[@]}" -o throws "$programs/throws.cpp" -lwattif
  measure 0 -- ./throws
  expect_run 'visits("region") == {
    main: 1, "main/solver::recover()": 2, "main/void solver::step<double>(double)": 2,
    "main/void solver::step<double>(double)/guarded": 2,
    "main/void solver::step<double>(double)/guarded/solver::fail(int)": 2}'
}

check_calls cc -O0 -fno-pie -no-pie
check_calls cc -O3 -fpie -pie
check_throws c++ -O2
if command -v clang++ >/dev/null; then
  check_calls clang -O2
  check_throws clang++ -O2
fi

strip calls
measure 0 -- ./calls
expect_run 'visits("region") | keys | any(test("^calls\\+0x[0-9a-f]+/phase/in_library/hidden$"))'

# Two functions that call each other twice have 2^16 - 1 paths below main.
cat >tree.c <<END
static void right(int depth);
static void left(int depth) { if (depth) { left(depth - 1); right(depth - 1); } }
static void right(int depth) { if (depth) { left(depth - 1); right(depth - 1); } }
int main(void) { left(15); }
END
cc "${flags[@]}" -o tree tree.c
measure 0 -- ./tree
expect_text said "over 32768 call paths"
expect_text said "only the 1000 longest"
expect_run 'visits("region") | length <= 1000 and .main == 1 and .["main/left/left"] == 1'
expect_run '([totals | select(.name == "self_seconds") | .value] | add)
  - total("main"; "wall_seconds") | near(0)'

# No link flag is needed.
echo 'void in_library(void); int main(void) { in_library(); }' >plain.c
cc "${flags[@]}" -o plain plain.c -lpart
measure 0 -- ./plain
expect_run 'visits("region") | keys == ["main", "main/in_library", "main/in_library/hidden"]'
