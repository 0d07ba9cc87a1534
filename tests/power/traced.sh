# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Runs traced_test.py with a Python that can write OTF2.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

python=python3
$python -c 'import _otf2' 2>/dev/null || python=/usr/bin/python3
$python -c 'import _otf2' 2>/dev/null || skip "the Python bindings of OTF2 are not installed"
PYTHONPATH=$SOURCE/tests/workload $python -B -m unittest discover -s "$SOURCE/tests/power" -p '*_test.py'
