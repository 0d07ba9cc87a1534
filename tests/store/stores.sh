# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# What the store's end-to-end tests share.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command jq python3
unset SLURM_JOB_ID SLURM_JOBID PBS_JOBID LSB_JOBID
export TZ=UTC
# A version manager's wrapper takes longer to start than these tests' queries.
PATH=$BUILD/bin:$(python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$PATH
cp "$SOURCE/tests/store/runs.json" .
# shellcheck disable=SC2034
inbox=$WATTIF_STORE.inbox

# sql STATEMENT [FILE]: prints the rows, with | between their columns.
sql() {
  python3 -S -c '
import sqlite3, sys
for row in sqlite3.connect(sys.argv[2], isolation_level=None).execute(sys.argv[1]):
    print(*row, sep="|")' "$1" "${2:-$WATTIF_STORE}"
}

# expect_runs ENDS [ARGUMENT...]: the last digits of the ids that `list` gives.
expect_runs() {
  local expected=$1
  shift
  expect_status 0 wattif list --json "$@"
  expect_equal "list $*" "$(jq -j '.[].id[-1:]' out)" "$expected"
}

expect_count() {
  expect_status 0 wattif list --json
  expect_json "length == $1"
}

# The result file that the message in err names.
kept_file() {
  grep -o '/[^ ]*/wattif-[0-9a-f]*\.json' err || fail "no file is named: $(cat err)"
}
