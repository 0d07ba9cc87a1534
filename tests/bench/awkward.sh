# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# awkward.sh ABI LAUNCHER: sort and matmul are right on any number of ranks, at awkward sizes.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# MPICH's ranks spin, and so crawl where there are fewer cores than ranks.
[[ $1 == openmpi ]] && counts=(1 2 3 4 5 6 7) || counts=(2)
for ranks in "${counts[@]}"; do
  expect_status 0 "$2" -np "$ranks" "$BUILD/tests/bin/bench_sizes-$1"
done
