# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The ranks of a launcher make one run, whether wattif is outside it or inside, and however they end.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

exchange=$(program exchange)
export OMPI_MCA_pml=ob1 # starts sooner
stored() {
  expect_status 0 wattif list "$1" --json
  expect_json "length == 1"
  expect_status 0 wattif show "$1" --json
  expect_json "$2"
}
# shellcheck disable=SC2016 # the variable is jq's
sums_ranks='(.values | map(select(.rank != null and .kind == "whole" and .name == "cpu_seconds").value)) as $each
  | ($each | length) == 2 and (($each | add) - .metrics.cpu_seconds.value | fabs) < 1e-9
  and .metrics.ranks.value == 2 and .metrics.cpu_seconds.source == "measured" and .warnings == []'

expect_status 0 wattif run -- "$mpirun" -np 2 "$exchange" 10
stored "exchange-$abi" "$sums_ranks"
expect_status 0 "$mpirun" -np 2 wattif run --name inside -- "$exchange" 10
expect_equal "the number of summaries" "$(grep -c elapsed err)" 1
stored inside "$sums_ranks"

# In a script the ranks are part of the tree, and are not added to it again.
expect_status 0 wattif run --name script -- /usr/bin/time -o used.txt -f '%U %S' sh -c "$mpirun -np 2 $exchange 10000; $mpirun -np 2 $exchange 10000"
read -r user system <used.txt
stored script "(.metrics.cpu_seconds.value - $user - $system | . > -0.001 and . < 0.05)
  and .metrics.mpi_imbalance_share.value <= 1"

rank="\${OMPI_COMM_WORLD_RANK:-\$PMI_RANK}"
expect_status 0 "$mpirun" -np 2 wattif run --name uneven -- sh -c "sleep 0.\$((5 * $rank))"
stored uneven '.metrics.wall_seconds.value >= 0.5 and .warnings == []'

# The launcher kills the others once one rank's wattif has gone, so that one keeps the run.
"$mpirun" -np 2 wattif run --name broken -- sh -c "[ $rank = 0 ] && exec sleep 1; exit 5" >out 2>err || true
stored broken '.status == "failed" and .exit_status == 5'

# Other hosts may not know of WATTIF_STORE.
"$mpirun" -np 2 sh -c "[ $rank = 0 ] || export WATTIF_STORE=$PWD/wrong.db
  wattif run --name astray -- sh -c '[ $rank = 0 ] && exec sleep 1; sleep 0.3; exit 5'" >out 2>err || true
stored astray '.exit_status == 5'

expect_status 0 "$mpirun" -np 2 sh -c "wattif run --name first -- sleep 0.\$((3 - 3 * $rank))
  wattif run --name second -- sleep 0.\$((6 * $rank))"
stored first '.metrics.wall_seconds.value >= 0.3 and .warnings == []'
stored second '.metrics.wall_seconds.value >= 0.6 and .warnings == []'

# What the launcher alone has used is not the program's.
wattif run --name killed -- "$mpirun" -np 2 "$exchange" 5 kill >out 2>err || true
stored killed '.status != "ok" and .metrics.cpu_seconds.source != "measured"'
expect_status 0 wattif run -- "$mpirun" -np 2 true
expect_text err "no MPI rank reported"

expect_status 0 wattif run --name partial -- "$mpirun" -np 1 "$exchange" : -np 1 env -u LD_PRELOAD "$exchange"
expect_text err "1 of 2 ranks did not report"
stored partial '.metrics.mpi_seconds.source == "estimated"'

"$mpirun" -np 2 wattif run --repeat 2 -- true >out 2>err && fail "--repeat was taken inside a launcher"
expect_text err "put wattif in front of it"
expect_equal "the spools left" "$(find . -name '.wattif-*')" ""

# A run stands for its trace, for as long as that is its own.
expect_status 0 wattif run --name kept --trace folder -- "$mpirun" -np 2 "$exchange" 4
id=$(wattif show kept --json | jq -r .id)
expect_status 0 wattif replay folder --machine torus --json
seconds=$(jq '.jobs[0].predicted_seconds' out)
for word in kept last "$id"; do
  expect_status 0 wattif replay "$word" --machine torus --name "what-if-$word" --json
  expect_json ".jobs[0].predicted_seconds == $seconds"
done
stored what-if-kept ".kind == \"replay\" and .metrics.wall_seconds == {value: $seconds, source: \"predicted\"}"
expect_refusal "has no trace" wattif replay inside --machine torus
expect_status 0 wattif run --trace folder -- "$exchange" 1
expect_refusal "has since been moved, removed or replaced" wattif replay kept --machine torus
