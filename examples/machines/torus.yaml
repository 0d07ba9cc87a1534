# 512 nodes, each with six links of its own.
topology: {kind: torus, dims: [8, 8, 8]}
link: {bandwidth: 10GB/s, latency: 100ns}      # each direction, each hop
node: {ranks: 1, injection: unlimited}
mpi: {eager_limit: 64KiB, collectives: mpich}
