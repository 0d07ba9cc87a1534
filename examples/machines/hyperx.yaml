# 672 nodes on 96 switches, each linked to all others of its row and of its column.
topology: {kind: hyperx, dims: [12, 8], nodes_per_switch: 7}
link: {bandwidth: 100Gbit/s, latency: 130ns}
