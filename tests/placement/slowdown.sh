#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# A job's slowdown compares it with itself alone on the same seats.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# Two leaves of two nodes share one uplink each.
cat >machine.yaml <<END
topology: {kind: fattree, nodes: 4, nodes_per_switch: 2, taper: 2}
link: {bandwidth: 10GB/s, latency: 1ns}
END
job=incast:ranks=2,bytes=10MB
near='def near(x): . > 0.99 * x and . < 1.01 * x;'

expect_status 0 wattif replay $job $job --machine machine.yaml --json
expect_json 'all(.jobs[]; .slowdown == 1)'

expect_status 0 wattif replay $job $job --machine machine.yaml --placement round-robin --json
expect_json "$near all(.jobs[]; (.slowdown | near(2)) and (.alone_seconds | near(0.001)))"

expect_status 0 wattif replay $job $job,background=yes --machine machine.yaml --placement round-robin
expect_text out "2.00x"
expect_text out "background"
