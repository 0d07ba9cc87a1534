# A fat tree with a power model. The figures are round ones, not measurements of a cluster.
topology: {kind: fattree}
link: {bandwidth: 100Gbit/s, latency: 100ns}
mpi: {overhead: 100ns, nic_delay: 250ns, copy_bandwidth: 20GB/s}
node:
  ranks: 32
  nominal_frequency: 2.4GHz
  min_frequency: 1.2GHz
  frequency_share: 80%         # the rest of the computing time waits for memory
power:
  node: 120W
  core: 6W
  core_waiting: 5W
  exponent: 2.5
  switch: 150W
  link: 5W
  nanojoules_per_byte: 0.1
