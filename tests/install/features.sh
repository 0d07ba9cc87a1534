#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# features.sh [LEFT OUT...]: --version lists the features, and a missing one says how to get it.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_status 0 wattif --version
[[ $(head -n 1 out) =~ ^wattif\ [0-9.]+$ ]] || fail "the first line is more than the version"
expect_equal "what is left out" "$(sed -n 's/^Built without: //p' out)" "$*"
for feature in openmpi mpich papi libpfm scotch starpu d3 microhttpd; do
  expect_equal "the mentions of $feature" "$(grep -cw $feature out)" 1
done

expect_remedy() {
  ! "${@:2}" >out 2>err || fail "'${*:2}' succeeded without its feature"
  expect_text err "$1"
}

for feature; do
  case $feature in
    openmpi | mpich) WATTIF_MPI=$feature expect_remedy "mpicc on the PATH" wattif bench sort ;;
    scotch)
      expect_remedy WATTIF_WITH_SCOTCH=ON \
        wattif replay halo2d:ranks=32 --machine fattree --placement optimise
      ;;
    d3) expect_remedy WATTIF_WITH_D3=ON wattif report ;;
    microhttpd)
      ! has_feature d3 || expect_remedy WATTIF_WITH_MICROHTTPD=ON wattif report --serve --port 0
      ;;
  esac
done

# Each switch has its variant in the Spack recipe, and its row in the manual.
recipe=$SOURCE/packaging/spack_repo/wattif/packages/wattif/package.py
while read -r switch; do
  expect_text "$recipe" "variant(\"${switch,,}\""
  expect_text "$SOURCE/docs/install.md" "| \`WATTIF_WITH_$switch\`"
done < <(grep -oP '^wattif_switch\(\K\w+' "$SOURCE/cmake/Features.cmake")
