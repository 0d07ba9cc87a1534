# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Where the traces and network files of TraceR's reference predictions lie. Needs SHARED, and the
# generated traces unpacked in the working folder.

reference_conf() {
  local own=$SHARED/tracer/data/conf/$1
  [[ -e $own ]] && echo "$own" || echo "$SHARED/tracer/data/examples/conf/$1"
}

reference_trace() {
  case $1 in
  stencil4d-*) echo "$SHARED/tracer/data/examples/stencil4d-otf/traces-${1#*-}" ;;
  *) echo "traces/$1" ;;
  esac
}
