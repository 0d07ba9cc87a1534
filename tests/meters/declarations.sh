# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Our declarations of NVML agree with NVIDIA's header, where that is installed.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

for root in "${CUDA_HOME:-}" "${CUDA_PATH:-}" "${CONDA_PREFIX:-}" /usr/local/cuda /usr; do
  for header in "$root"/include/nvml.h "$root"/targets/*/include/nvml.h; do
    [[ -e $header ]] || continue
    "${CC:-cc}" -std=c11 -fsyntax-only -Wno-deprecated-declarations -I"${header%/*}" \
      -I"$SOURCE/src" -I"$SOURCE/include" -x c "$SOURCE/tests/meters/nvml_declarations.c.in" ||
      fail "our declarations differ from $header"
    exit 0
  done
done
echo "skipped: nvml.h is not installed; CUDA_HOME says where to look"
exit 77
