# 3,072 nodes in 8 groups. A leaf has 24 nodes and 12 uplinks.
topology: {kind: fattree, nodes_per_switch: 24, taper: 2, group_size: 16, groups: 8}
link: {bandwidth: 200Gbit/s, latency: 130ns, global_latency: 400ns}
node: {ranks: 4}
mpi: {overhead: 100ns, nic_delay: 250ns, collectives: openmpi}
