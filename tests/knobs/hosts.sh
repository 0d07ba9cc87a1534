# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Knobs reach a second host, and a host that could not set one shows in the run.
# shellcheck source=machine.sh
source "$SOURCE/tests/knobs/machine.sh"

need_hosts 2
mpirun=$(command -v mpirun.openmpi || echo mpirun)
need_command "$mpirun"
make_machine
remember
# The hosts are one machine, so each gets a GPU of its own.
cat >own-gpu <<'EOF'
#!/bin/sh
CUDA_VISIBLE_DEVICES=$OMPI_COMM_WORLD_RANK exec "$@"
EOF
chmod +x own-gpu
launcher=("$mpirun" -np 2 -x LD_LIBRARY_PATH)
# shellcheck disable=SC2016
program=("$BUILD/tests/bin/between" sh -c
  'echo $OMP_NUM_THREADS $OMP_WAIT_POLICY $(cat nvml/*/locked_sm_mhz) >>seen')
knobs=(--knob "gpu.frequency=900MHz,threads=3,wait=passive")

expect_both_set() {
  expect_equal "what the ranks saw" "$(uniq -c seen | xargs)" "2 3 passive 900 900"
  rm seen
  expect_as_found "$1"
  expect_status 0 wattif show last --json
  expect_json '[.facts[] | select(.key == "gpu.frequency") | .host] | sort == ["host-a", "host-b"]'
}

CUDA_VISIBLE_DEVICES=0 expect_status 0 "${on_hosts[@]}" wattif run "${knobs[@]}" -- \
  "${launcher[@]}" ./own-gpu "${program[@]}"
expect_both_set "a run outside the launcher"
expect_status 0 "${on_hosts[@]}" "${launcher[@]}" -x WATTIF_SYSFS -x WATTIF_STORE -x WATTIF_STATE \
  ./own-gpu "$BUILD/bin/wattif" run "${knobs[@]}" -- "${program[@]}"
expect_both_set "a run inside the launcher"

fill nvml/1 denied=1
CUDA_VISIBLE_DEVICES=0 expect_status 0 "${on_hosts[@]}" wattif run --json "${knobs[@]}" -- \
  "${launcher[@]}" ./own-gpu "${program[@]}"
expect_json 'any(.warnings[]; startswith("on host-b: cannot set gpu.frequency"))'
