# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Sourced by every end-to-end test, which then runs in a scratch folder with wattif on its PATH.
# CTest sets BUILD (the build tree), SOURCE (the checkout) and SHARED (the public test files).
set -euo pipefail

export PATH=$BUILD/bin:$PATH
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WATTIF_STORE=$scratch/.store/runs.db

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# CI has everything, so there a test that cannot run has failed.
skip() {
  [[ -z ${CI:-} ]] || fail "cannot run in CI: $*"
  echo "skipped: $*"
  exit 77
}

need_command() {
  local name
  for name; do
    command -v "$name" >/dev/null || skip "$name is not installed"
  done
}

# has_feature NAME: whether 'wattif --version' lists it as built in.
has_feature() {
  [[ $(wattif --version | grep '^Built with:')' ' == *" $1 "* ]]
}

need_shared() {
  [[ -e $SHARED/$1 ]] && return
  echo "skipped: the public test files are absent ($SHARED/$1)"
  exit 77
}

# need_hosts 1|2: sets `on_hosts` to the words that put a command on that many hosts.
need_hosts() {
  on_hosts=()
  (($1 == 2)) || return 0
  on_hosts=("$SOURCE/tests/tools/two-hosts.sh" 10gbit)
  if ! "${on_hosts[@]}" true 2>/dev/null; then
    echo "skipped: network namespaces cannot be made here"
    exit 77
  fi
}

# await COMMAND...: repeats it until it succeeds.
await() {
  local deadline=$((SECONDS + 100))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.02
  done
}

# expect_status N COMMAND...: runs it, leaving its output in the files out and err.
expect_status() {
  local expected=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  ((status == expected)) || fail "'$*' exited with $status, not $expected: $(cat out err)"
}

# expect_text FILE TEXT
expect_text() {
  grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(cat "$1")"
}

# expect_equal WHAT ACTUAL EXPECTED
expect_equal() {
  [[ $2 == "$3" ]] || fail "$1 is '$2', not '$3'"
}

# expect_refusal TEXT COMMAND...: exit status 2, TEXT in the message, and no result.
expect_refusal() {
  local text=$1
  shift
  expect_status 2 "$@"
  expect_text err "$text"
  [[ ! -s out ]] || fail "'$*' printed a result: $(cat out)"
}

# expect_json CONDITION: jq finds it true of the file out.
expect_json() {
  jq -e "$1" out >/dev/null || fail "not ($1): $(cat out)"
}
