# How a parallel sort scales with its size and its ranks.
#   wattif sweep sort-scaling.yaml                      on this host
#   wattif sweep sort-scaling.yaml --system site.yaml   on Slurm
name: sort-scaling
command: "{launcher} wattif bench sort --size {size}"
parameters:
  ranks: [1, 2]
  size: {from: 100000, to: 6400000, factor: 2}
repeat: 5
resources:
  tasks: "{ranks}"
  time: 5min
