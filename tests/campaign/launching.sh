# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# wattif run works inside the launcher, around several launches, and with a spool elsewhere.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

exchange=$(program exchange)

expect_status 0 "$mpirun" -np 3 wattif run --trace "in side" -- "$exchange" 4
expect_equal stdout "$(cat out)" finished
expect_equal "the number of reports" "$(grep -c 'traced 3 ranks.* 12 sends' err)" 1
expect_equal "the folder's content" "$(find "in side" -mindepth 1 -maxdepth 1 | wc -l)" 3
transcribe "in side"

# The second and third launch run at the same time and have the same size. Each has its own
# TMPDIR, because two of Open MPI's launchers can trip over making the same folder.
mkdir second third
cat >script <<END
"$mpirun" -np 1 "$exchange" 1
TMPDIR=$PWD/second "$mpirun" -np 2 "$exchange" 2 &
TMPDIR=$PWD/third "$mpirun" -np 2 "$exchange" 3
wait
END
WATTIF_SPOOL="$PWD/else where" expect_status 0 wattif run --trace several -- sh script
expect_equal "the first job's sends" "$(count_events several MPI_SEND)" 1
expect_equal "the other jobs' sends" \
  "$(for job in 2 3; do count_events several/job-$job MPI_SEND; done | sort | xargs)" "4 6"
expect_equal "what is left of the spool" "$(ls -A "else where")" ""

# A new trace replaces all of the old one and nothing else, also if the program then fails.
echo mine >several/notes.txt
expect_status 3 wattif run --trace several -- "$mpirun" -np 1 "$exchange" 7 fail
expect_equal "the new trace's sends" "$(count_events several MPI_SEND)" 7
expect_equal "the folder's content" "$(cd several && shopt -s dotglob && echo *)" \
  "notes.txt traces traces.def traces.otf2"

# Open MPI aborts if variables are forwarded both by a list and by -x.
if [[ $abi == openmpi ]]; then
  expect_status 0 wattif run --trace listed -- \
    "$mpirun" --mca mca_base_env_list HOME -np 1 "$exchange"
  OMPI_MCA_mca_base_env_list=HOME expect_status 0 wattif run --trace listed -- \
    "$mpirun" -np 1 "$exchange"
  expect_text err "traced 1 rank"
fi
