#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# examples.sh PART PARTS: runs the `sh` blocks of those pages of the manual, each page in a folder
# of its own, on a made-up node and with stand-ins for the programs and files that it names.
# A block after <!-- not run: REASON --> is left to text.sh.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"
need_command python3 jq cc gzip

read -ra lacking <"$BUILD/tests/docs/lacking"
python3 -B "$SOURCE/tests/docs/extract.py" "$1" "$2" "${lacking[@]}"

libraries=$(dirname "$BUILD"/lib*/libwattif.so)
export CPATH=$SOURCE/include LIBRARY_PATH=$libraries LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$libraries
export PATH=$scratch/bin:$PATH STARPU_HOME=$scratch STARPU_SILENT=1 STARPU_WORKERS_NOBIND=1

# program FILE COMMAND
program() {
  write "$1" '#!/usr/bin/env bash' "exec $2"
  chmod +x "$1"
}

mkdir bin given
cd given
make_cpu
make_meter
make_gpu {600..1400..100}
knee_curve 1200000 100000 2400000 1400000 150e6 >cpu.curve
knee_curve 600 100 1400 700 150e3 >gpu.curve
for name in solver analysis program; do
  program "$name" "obey 0.02 ${cpu[*]} ${gpu[*]}"
done
write solver.c 'int main(void) { return 0; }'
ln -s "$SOURCE/examples" examples
ln -s "$BUILD" build
if grep -rq 'rank experiment' ../scripts; then
  mkdir experiment
  (cd experiment && python3 -B "$SOURCE/tests/ranking/made_up.py")
fi
write tracer_config NA 1 'melt/traces.otf2 NA 2 1'
write torus.conf 'LPGROUPS { MODELNET_GRP { repetitions="2"; server="1"; modelnet_torus="1"; } }' \
  'PARAMS { modelnet_order=("torus"); n_dims="1"; dim_length="2"; }'
if [[ -x $BUILD/examples/heat ]]; then
  # Open MPI puts its own folder first on the ranks' PATH, where the real LAMMPS may be.
  launcher=$(<"$BUILD/examples/launcher")
  program ../bin/mpirun "${launcher@Q} \"\${@:1:2}\" env PATH=${PATH@Q} \"\${@:3}\""
  ln -s "$BUILD/examples/heat" ../bin/lmp
  WATTIF_STORE=$PWD/runs.db WATTIF_SYSFS=$PWD/sys \
    expect_status 0 wattif run --name melt --trace melt -- mpirun -np 2 lmp
fi
cd ..

# Other tests keep the real CPUs busy, which counts as sharing the meter.
wattif() {
  if [[ $1 == tune ]]; then
    set -- tune --shared-meter "${@:2}"
  fi
  command wattif "$@" || return
}

# The plain `wait` hides a failure.
wait() {
  builtin wait $! || return
}
export -f wattif wait

run_page() {
  cp -a given page
  cd page
  # A page that makes its own melt must not lean on the given one.
  if grep -qE -- '--(name|trace) melt ' "../scripts/$1"; then
    rm -rf melt runs.db*
  fi
  WATTIF_STORE=$PWD/runs.db WATTIF_SYSFS=$PWD/sys bash -euo pipefail -c '
    trap '\''echo "$0:$LINENO: exit status $?"'\'' ERR
    source "../scripts/$0"' "$1" </dev/null >../log 2>&1 || fail "$(tail -n 20 ../log)"
  cd ..
  rm -rf page
}

shopt -s nullglob
for script in scripts/*.md scripts/docs/*.md; do
  run_page "${script#scripts/}"
  echo "${script#scripts/}: $(grep -c . "$script") lines ran"
done
