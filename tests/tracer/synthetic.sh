#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Runs NAME_test.py with a Python that can write OTF2.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

for python in python3 /usr/bin/python3; do
  if "$python" -c 'import _otf2' 2>/dev/null; then
    PYTHONPATH=$SOURCE/tests/tracer:$SOURCE/tests/workload "$python" -B -m unittest "$1_test"
    exit
  fi
done
skip "the Python bindings of OTF2 are not installed"
