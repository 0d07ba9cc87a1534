# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Every fuzzing harness on its seeds, on fixed mutations of them, and on the inputs that are kept.
[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

export LSAN_OPTIONS=suppressions=$SOURCE/tests/workload/leaks.txt:print_suppressions=0
/usr/bin/python3 -c 'import importlib.util as u; exit(not u.find_spec("_otf2"))' ||
  skip "the Python bindings of OTF2 are not installed"
mkdir seeds work
(cd seeds && /usr/bin/python3 -B "$SOURCE/tests/fuzz/seeds")
cd work
"$BUILD/tests/bin/fuzz_seeded" ../seeds "$SOURCE/tests/fuzz/kept" ||
  fail "the last input was: $(base64 --wrap=0 current)"
