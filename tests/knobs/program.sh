# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The knobs that go through the program's environment and through Slurm.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

make_machine
OMP_NUM_THREADS=9 MKL_NUM_THREADS=9 GOMP_SPINCOUNT=infinite expect_status 0 \
  wattif run --no-probe --knob threads=3 --knob wait=passive -- env
expect_equal "the variables" "$(grep -E '^(G?OMP|MKL)_|^OMPI.*yield' out | LC_ALL=C sort | xargs)" \
  "OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive"
expect_status 125 wattif run --max-slowdown 5% -- true
expect_text err "add --policy"
expect_status 0 wattif run --help
expect_text out gpu.memory_frequency

# It obeys if it may, as Slurm's own daemon would.
mkdir bin
cat >bin/srun <<EOF
#!/bin/sh
echo "\$SLURM_CPU_FREQ_REQ \$SLURM_GPU_FREQ"
[ -z "\$OBEYS" ] || mv obeyed $cpus/cpu0/cpufreq/scaling_max_freq
EOF
chmod +x bin/srun
remember
expect_status 0 wattif run --knob cpu.frequency=2GHz,gpu.frequency=1.2GHz \
  --knob gpu.memory_frequency=877MHz -- bin/srun
expect_equal "srun's orders" "$(cat out)" "2000000-2000000:Performance 1200,memory=877"
expect_text err "no host has confirmed cpu.frequency"
expect_as_found "srun on a login node"

unprivileged=()
((EUID != 0)) || unprivileged=(setpriv "--bounding-set=-dac_override")
"${unprivileged[@]}" true || exit 0
chmod a-w $cpus/cpu*/cpufreq/scaling_max_freq
run=("${unprivileged[@]}" wattif run --json --knob cpu.frequency=2GHz -- bin/srun)
expect_status 125 "${unprivileged[@]}" wattif run --knob cpu.frequency=2GHz -- true
expect_text err "allow srun --cpu-freq"
export SLURM_JOB_ID=7 SLURMD_NODENAME=node
expect_status 0 "${run[@]}"
expect_json 'any(.warnings[]; contains("asked of Slurm but never seen"))'
echo 2000000 >obeyed
OBEYS=1 expect_status 0 "${run[@]}"
expect_json 'any(.facts[]; .key == "cpu.frequency") and all(.facts[]; .key != "knob_failure")'
