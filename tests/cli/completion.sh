#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Bash's completion, called as bash calls it; and the syntax of zsh's.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

set +e # as in a user's shell
# shellcheck source=src/cli/reference/completion.sh
source "$BUILD/share/bash-completion/completions/wattif"

# offers EXPECTED WORD...: what is offered for the last word, sorted and with commas between.
offers() {
  COMP_WORDS=(wattif "${@:2}") COMP_CWORD=$(($# - 1))
  _wattif
  expect_equal "the offer for '${*:2}'" \
    "$(printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort -u | paste -sd,)" "$1"
}

mkdir traces
touch "fast net.yaml" tree.yaml
offers remove,replay,report,restore re
offers --version --v
offers noise help no
offers make,rank,sample,study noise ''
offers simulate,status share s
offers --seed,--seeds,--set,--settings replay x --se
offers --tex noise rank --te
offers "" sweep --wo
offers "fast net.yaml,fattree" replay --machine fa
offers "fast net.yaml" replay --machine 'fast\ n'
offers flow,packet replay --model ''
offers flow,packet replay --model =
offers flow replay --model = f
offers link.bandwidth= replay --set link.bandw
offers "" replay --set link.bandwidth =
offers halo2d,halo3d,halo4d replay --explain ha
offers traces run --trace t
offers "" run --repeat ''
offers cpu.power= run --knob cpu.p
offers adaptive run --policy a
offers demand,equal share run --policy ''
offers csv,extrap,json,store export --format ''
offers sort,stream bench s
offers last show ''
offers traceR run -- traceR
offers traces,tree.yaml run -- cat tr
offers "" run -- cat --na

if command -v zsh >/dev/null; then
  zsh -n "$BUILD/share/zsh/site-functions/_wattif" || fail "zsh refuses its completion"
fi
