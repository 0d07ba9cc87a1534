#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# container-setup.sh PREFIX: what both container recipes run, as root, to build and install wattif.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cmake -S . -B "$build" -DCMAKE_INSTALL_PREFIX="$1" -DWATTIF_OPTIONAL=ON -DWATTIF_WITH_STARPU=AUTO \
  -DWATTIF_WITH_NVCC=OFF -DWATTIF_WITH_OPENBLAS=OFF
cmake --build "$build" -j "$(nproc)"
cmake --install "$build"
