# SPDX-License-Identifier: BSD-3-Clause
# A cluster health check: the memory bandwidth and the arithmetic of every node.
# health.sh runs it and judges the results; docs/history.md explains how.
name: health
command: "{launcher} wattif bench {benchmark}"
parameters:
  benchmark: [stream, matmul]
hosts: each
repeat: 3                    # their median is not moved by one disturbed run
resources:
  nodes: 1
  tasks: 2                   # make it a node's cores, so that all sockets and channels are tried
  exclusive: true            # other jobs on the node would look like a fault
