# NORC's kind of campaign: which counters of LAMMPS survive memory and network noise?
# From this folder:
#   wattif noise study lammps-noise.yaml --system site.yaml   on Slurm
#   wattif noise study lammps-noise.yaml --repeat 2           on this host, in a few minutes
#   wattif noise rank lammps-noise --group r,p                for each potential and pattern
name: lammps-noise
command: "{launcher} lmp -in lammps-noise.in -var potential {potential} -var size {size} -log none"
parameters:
  potential: [lj, morse]
  ranks: [1, 2]
  size: [8, 16] # 4 x size^3 atoms
noise: [none, M2S2, N2S2, M2N2S2] # on the CPUs that the ranks leave free
events: [PAPI_DP_OPS, PAPI_BR_INS, PAPI_LD_INS, PAPI_SR_INS, PAPI_TOT_INS, PAPI_STL_ICY,
         PAPI_REF_CYC, page-faults]
repeat: 5
resources:
  nodes: 1
  tasks: "{ranks}"
  time: 10min
