# 9,472 nodes in 74 groups. A node's four network cards are described as one fast link.
topology:
  kind: dragonfly
  nodes_per_switch: 4
  group_size: 32
  groups: 74
  global_links: 4
  routing: progressive
link: {bandwidth: 200Gbit/s, node_bandwidth: 800Gbit/s, latency: 350ns, global_latency: 600ns}
node: {ranks: 8, memory_bandwidth: 40GB/s}
mpi: {overhead: 100ns, nic_delay: 250ns, eager_limit: 16KiB}
