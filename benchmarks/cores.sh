#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# cores.sh BUILD [ROUNDS]: the makespan of a short and a long OpenMP job on two cores, under
# `wattif share run` and in the usual ways. It needs two idle cores.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"

rounds=${2:-15}
stencil=$BUILD/benchmarks/bin/cores_stencil
short=8000
long=24000
# Spinning can take minutes. A run that is stopped counts as this long, which is against us.
patience=6
export WATTIF_STATE=$scratch/state
unset OMP_NUM_THREADS OMP_WAIT_POLICY OMP_PROC_BIND OMP_PLACES GOMP_SPINCOUNT

read -r first second _ < <(hwloc-calc --physical-output --intersect pu --sep ' ' \
  --restrict "$(hwloc-bind --get)" core:all.pu:0 2>/dev/null ||
  python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
if [[ -z $second || ! -x $stencil ]]; then
  echo "cores.sh: skipped, since it takes two cores and a compiler with OpenMP"
  exit 0
fi
taskset -pc "$first,$second" $$ >/dev/null

together() {
  "$@" "$stencil" $short >short.out &
  "$@" "$stencil" $long >long.out
  wait $!
}

play() {
  case $1 in
  defaults) together timeout $patience || true ;;
  passive) OMP_WAIT_POLICY=passive together ;;
  static)
    taskset -c "$first" "$stencil" $short >short.out &
    taskset -c "$second" "$stencil" $long >long.out
    ;;
  in-turn)
    timeout $patience "$stencil" $short >short.out || true
    timeout $patience "$stencil" $long >long.out || true
    ;;
  wattif) together wattif share run --quiet -- ;;
  teams) together wattif share run --quiet --resize-teams -- ;;
  esac
  wait
}

for job in short long; do
  OMP_NUM_THREADS=1 "$stencil" "${!job}" >$job.right
done
wattif share run --quiet true # makes the store
ways=(defaults passive wattif teams in-turn static)
deadline=$((SECONDS + 150))
for ((round = 0; round < rounds && SECONDS < deadline; round++)); do
  for ((turn = 0; turn < ${#ways[@]}; turn++)); do
    way=${ways[(round + turn) % ${#ways[@]}]}
    # The slowest by far leaves its time to the close contests.
    [[ $way != defaults ]] || ((round % 7 == 0)) || continue
    began=$EPOCHREALTIME
    play "$way"
    echo "$began $EPOCHREALTIME" | awk '{ print $2 - $1 }' >>"$way.times"
    for job in short long; do
      [[ ! -s $job.out && ($way == defaults || $way == in-turn) ]] || cmp -s $job.{out,right} || {
        echo "cores.sh: under '$way' the $job job's result has changed" >&2
        exit 1
      }
    done
  done
done

# The machine's speed drifts, so a ratio is the median of those within each round.
ratio() {
  paste "$1.times" "$2.times" | jq -Rn '[inputs / "\t" | map(tonumber) | .[0] / .[1]] | sort |
    (.[length / 2 | floor] + .[(length - 1) / 2 | floor]) / 2'
}
to_passive=$(ratio wattif passive)
to_best=$(for way in passive wattif static in-turn; do ratio teams $way; done | sort -g | tail -1)

echo "Two OpenMP jobs, 1:3, on two cores (seconds; $round interleaved rounds; results unchanged)"
for way in "${ways[@]}"; do
  sort -g "$way.times" | awk -v way="$way" '{ x[NR] = $1 }
    END { print way, (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2, x[1], x[NR] }'
done | awk -v patience=$patience -v to_passive="$to_passive" -v to_best="$to_best" '
  function judge(what, ratio, is_met) {
    printf "  %-52s %5.2f  %s\n", what, ratio, is_met ? "met" : "MISSED"
    missed += !is_met
  }
  NR == 1 { printf "  %-10s %7s %7s %7s\n", "", "median", "least", "most" }
  {
    median[$1] = $2
    printf "  %-10s %7.3f %7.3f %7.3f%s\n", $1, $2, $3, $4,
      ($1 == "defaults" && $4 >= patience) ? "  (stopped at " patience ")" : ""
  }
  END {
    ratio = median["defaults"] / median["wattif"]
    judge("defaults / wattif, at least 2", ratio, ratio >= 2)
    judge("wattif / passive, at most 1.05", to_passive, to_passive <= 1.05)
    judge("--resize-teams / the best of the rest, at most 1.05", to_best, to_best <= 1.05)
    exit missed > 0
  }'
