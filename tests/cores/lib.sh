# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Gives a test a table of its own, and programs that end when it does.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
export WATTIF_STATE=$scratch/state
unset OMP_NUM_THREADS WATTIF_SHARED_HOST

# Confines the test to the CPUs $first and $second.
need_two_cpus() {
  local cpus
  read -ra cpus < <(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
  ((${#cpus[@]} >= 2)) || skip "it takes two CPUs"
  first=${cpus[0]} second=${cpus[1]}
  taskset -pc "$first,$second" $$ >/dev/null
  both=$(mask_of $$)
  export both
}

mask_of() {
  awk '/^Cpus_allowed_list/ { print $2 }' "/proc/$1/status"
}

has_mask() {
  [[ $(mask_of "$1") == "$2" ]]
}

# shows CONDITION: of the programs by name.
shows() {
  wattif share status --json | jq -e ".programs | INDEX(.name) | $1" >/dev/null
}

# job.sh NAME: an orphan that ignores SIGTERM works while NAME.on exists, unless NAME.nap does.
cat >job.sh <<'END'
(
  (
    trap '' TERM
    echo $BASHPID >"$1.pid"
    while [[ -e $1.on ]]; do [[ ! -e $1.nap ]] || read -rt 0.05 <>never; done
  ) &
)
while [[ -e $1.on ]]; do read -rt 0.05 <>never || true; done
END
mkfifo never

# start NAME [FLAG...]: $! is then its wattif.
start() {
  touch "$1.on"
  wattif share run --quiet --name "$1" "${@:2}" -- bash job.sh "$1" >"$1.log" 2>&1 &
  await test -s "$1.pid"
}
