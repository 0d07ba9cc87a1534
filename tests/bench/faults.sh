# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# faults.sh LAUNCHER: a wrong result fails its run, and a slow node is named.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

launcher=$1
faults=$BUILD/tests/bench/libbench_faults.so
# with_fault STATUS FAULT RANKS NAME SIZE
with_fault() {
  expect_status "$1" "$launcher" -np "$3" env "FAULT=$2" "LD_PRELOAD=$faults" "WATTIF_BLAS=$faults" \
    "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0" wattif bench "$4" --size "$5" --json
}

# Open MPI otherwise waits a second before it ends a failed job.
export OMPI_MCA_odls_base_sigkill_timeout=0
with_fault 0 none 2 matmul 9
for case in "off-by-one matmul 9" "off-by-a-fraction matmul 9" "repeated-key sort 1000" \
  "swapped-keys sort 1000" "bad-memory stream 1KiB" "flipped-bit pingpong 1" \
  "bad-alltoall collectives 8"; do
  read -r fault name size <<<"$case"
  with_fault 1 "$fault" 2 "$name" "$size"
  expect_text err "the result of $name is wrong"
  expect_json '.verified == false and .metrics.verified.value == 0 and .status == "failed"'
done

with_fault 0 slow-node 3 links 8
expect_text out "all links of rank 1 are slow"
expect_json '.verified and .metrics.tested_links.value == 3 and .metrics.slow_nodes.value == 1'
