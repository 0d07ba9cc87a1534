# 96 nodes on the switches of an edge list, with slow links between its two rooms.
topology: {kind: edge-list, file: two-rooms.edges, nodes_per_switch: 16}
link: {bandwidth: 100Gbit/s, latency: 130ns, global_bandwidth: 40Gbit/s, global_latency: 1us}
