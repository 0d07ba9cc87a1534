#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# lint.sh BUILD JOBS: checks the format of all code and runs the linters on it, tests included.
set -euo pipefail
build=$1 jobs=$2

tracked() {
  git ls-files -z --cached --others --exclude-standard "$@"
}

echo "clang-format"
tracked '*.c' '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror

echo "shellcheck"
tracked '*.sh' .ci/run | xargs -0 shellcheck --external-sources

echo "pyflakes and pycodestyle"
tracked '*.py' | xargs -0 pyflakes3
tracked '*.py' | xargs -0 /usr/bin/python3 -m pycodestyle --max-line-length=100

# A Node.js that is not Debian's does not look among Debian's modules.
echo "eslint and tsc"
NODE_PATH=/usr/share/nodejs eslint --format unix src/report/web
tsc --checkJs --project src/report/web
# The scripts share one scope, where a second function of a name silently replaces the first.
if grep -ohP '^function \K\w+' src/report/web/*.js | sort | uniq -d | grep .; then
  echo "These functions are defined twice in src/report/web." >&2
  exit 1
fi

# Files that this build leaves out have no compile command.
echo "clang-tidy"
jq -j --arg here "$PWD/" \
  '[.[].file | select(startswith($here) and endswith(".c"))] | unique[] + "\u0000"' \
  "$build/compile_commands.json" |
  xargs -0 -n 4 -P "$jobs" clang-tidy -p "$build" --quiet 2>&1 |
  sed '/^[0-9]* warnings* generated\.$/d'
