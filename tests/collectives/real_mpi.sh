#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Compares a set with the library that it describes: real_mpi.sh openmpi|mpich.
# RANKS (ascending, such as 2,5,8) and BYTES (such as "0 8 4096") widen the comparison.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

library=$1
programs=$BUILD/tests/bin
ranks=${RANKS:-2,3,5,8,9}
read -ra bytes <<<"${BYTES:-0 3 8 24 256 264 1001 2048 2056 8192 12288 12296 32776 70000 530000}"

need_command "mpirun.$library"
if [[ ! -x $programs/${library}_traffic ]]; then
  echo "skipped: needs the headers of Open MPI 4.1, or of MPICH 4.0 and UCX"
  exit 77
fi

# The libraries keep memory until exit.
export ASAN_OPTIONS=detect_leaks=0

check_mpich() {
  MPIR_CVAR_NOLOCAL=1 UCX_TLS=self,sm \
    mpirun.mpich -np "${ranks##*,}" "$programs/mpich_traffic" "$ranks" "${bytes[@]}"
}

check_openmpi() {
  export OMPI_MCA_btl=self,vader
  local components
  components=$(ompi_info --parsable --path pkglibdir | cut -d: -f3)
  mpirun.openmpi -np 1 "$programs/openmpi_choices" "$components/mca_coll_tuned.so"

  mpirun.openmpi -np "${ranks##*,}" --mca pml_monitoring_enable 1 \
    --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename monitored \
    "$programs/openmpi_traffic" chosen "$ranks" "${bytes[@]}"
  diff <(sort hooked.*) <(grep -h ^E monitored.*.prof | cut -f2-5 | sort) ||
    fail "Open MPI's monitoring saw other messages than the hook"

  mpirun.openmpi -np "${ranks##*,}" --mca coll_tuned_use_dynamic_rules 1 \
    "$programs/openmpi_traffic" forced "$ranks" 5 200 1001
}

"check_$library"
