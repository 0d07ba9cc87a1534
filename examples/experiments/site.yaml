# A system file: what every job needs at one site. 'wattif sweep --init' writes one for yours.
scheduler: slurm
partition: batch
account: my-project
launcher: srun --mpi=pmix
modules: [gcc/13, openmpi/4.1]
sbatch: [--qos=normal]
max_submitted: 500
