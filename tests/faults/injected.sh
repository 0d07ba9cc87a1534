#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# injected.sh SUBJECT [TRIALS [SEED [FAULT...]]]: run, knob, trace, sweep or tune survives failed
# allocations, failed writes and signals. The suite tries a few steps; give TRIALS for more.
# shellcheck source=tests/tune/lib.sh
source "$SOURCE/tests/tune/lib.sh"
need_command python3

make_cpu
make_meter
knee_curve 1200000 100000 2400000 1200000 100e6 >cpu.curve
write e.yaml 'command: sh -c "echo >>ran"' 'parameters: {n: [1, 2, 3, 4]}' 'repeat: 1' 'warmup: 0'
python3 -S "$SOURCE/tests/faults/inject.py" "$@"
