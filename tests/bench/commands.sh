# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# commands.sh ABI LAUNCHER: each benchmark verifies, gives its rates and stores one run.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

launcher=$2
# bench NAME SIZE CONDITION, in which m(name) is a metric and figure(row; name) a figure.
bench() {
  expect_status 0 "$launcher" -np 2 wattif bench "$1" --size "$2" --json
  expect_json "def m(name): .metrics[name].value;
    def figure(row; name): [.values[] | select(.part == row and .name == name) | .value][0];
    def near(x): (. / x - 1 | fabs) < 1e-6;
    .verified == true and m(\"verified\") == 1 and .kind == \"bench\" and .name == \"$1\"
    and (.parameters.ranks | tonumber) == 2 and m(\"benchmark_seconds\") < m(\"wall_seconds\")
    and m(\"benchmark_seconds\") == ([.values[] | select(.part == \"benchmark\" and .rank != null
                                       and .name == \"wall_seconds\") | .value] | max)
    and ($3)"
}

bench matmul 101 'm("flops_per_second") * m("benchmark_seconds") | near(2 * 101 * 101 * 101)'
bench sort 100001 '(m("keys_per_second") * m("benchmark_seconds") | near(100001))
  and (m("mpi_bytes_sent") | . > 190000 and . < 210000)' # half of the keys change sides
bench stream 1MiB '(.parameters.size | tonumber) == 1048576
  and m("bandwidth_bytes_per_second") == figure("triad"; "bandwidth_bytes_per_second")
  and figure("copy"; "bandwidth_bytes_per_second") > 0'
bench pingpong 3 '(m("bandwidth_bytes_per_second") * figure("message/3"; "latency_seconds") | near(3))
  and figure("message/2"; "latency_seconds") > 0
  and ([.values[].part | select(. == "MPI_Send" or . == "MPI_Recv" or . == "MPI_Sendrecv")]
       | unique == ["MPI_Sendrecv"])' # the timed calls go past the profile
bench collectives 16 'm("latency_seconds") == figure("allreduce/8"; "latency_seconds")
  and (m("bandwidth_bytes_per_second") * figure("alltoall/16"; "latency_seconds") | near(32))'
bench links 1KiB 'm("tested_links") == 1 and m("slow_links") == 0'

expect_status 0 wattif show collectives
expect_text out "allgather/16"

# Under another wattif, the results and the trace are that run's.
expect_status 0 wattif run --json --trace trace -- "$launcher" -np 2 wattif bench sort --size 100001
expect_json '.kind == "run" and .metrics.verified.value == 1 and .metrics.keys_per_second.value > 0'
sent=$(jq .metrics.mpi_bytes_sent.value out)
expect_status 0 wattif show sort --json
expect_json ".metrics.mpi_bytes_sent.value == $sent"
expect_status 0 wattif list --json
expect_json 'length == 7'
