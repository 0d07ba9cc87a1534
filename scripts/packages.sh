#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# packages.sh GROUP...: installs the Debian or Ubuntu packages that those groups lack. It asks
# first, unless run by root or in CI. On other systems it lists what is needed.
set -euo pipefail
[[ ${PACKAGES:-} != no ]] || exit 0

# "a|b" is one package under two names.
declare -A groups=(
  [build]="gcc libc6-dev make cmake pkg-config|pkgconf libopen-trace-format2-dev|libotf2-trace-dev
           libjansson-dev libyaml-dev libopenmpi-dev openmpi-bin libmpich-dev mpich libscotch-dev
           libsqlite3-dev libhwloc-dev libpapi-dev libpfm4-dev libopenblas0 libexpat1-dev zlib1g-dev
           node-d3 libmicrohttpd-dev"
  [test]="libcmocka-dev g++ gfortran jq time python3 python3-otf2 python3-six otf2-tools
          lammps lammps-examples hpcc iproute2 libucx-dev sqlite3 libstarpu-dev libopenblas-dev
          clang libomp-dev locales slurmctld slurmd slurm-client munge procps chromium
          chromium-driver environment-modules groff-base"
  [package]="dpkg-dev"
  [fuzz]="libclang-rt-dev"
  [validate]="lammps lammps-examples gromacs iproute2 jq python3"
  [lint]="git clang-format clang-tidy shellcheck pyflakes3 pycodestyle eslint node-typescript"
  [bench]="eztrace libsimgrid-dev netpipe-openmpi linux-perf|linux-tools-generic"
)

wanted=()
for group; do
  read -rd '' -a names <<<"${groups[$group]}" || true
  wanted+=("${names[@]}")
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian or Ubuntu. Make sure that you have the equivalents of:" >&2
  echo "${wanted[*]%%|*}" | fold -s -w 96 | sed 's/^/  /' >&2
  exit 0
fi

is_installed() {
  local name
  for name in ${1//|/ }; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] && return
  done
  return 1
}

missing=()
for package in "${wanted[@]}"; do
  is_installed "$package" || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
if ((EUID != 0)) && [[ -z ${CI:-} ]]; then
  echo "These packages are missing: ${missing[*]%%|*}" >&2
  answer=no
  if [[ -t 0 ]] && command -v sudo >/dev/null; then
    read -rp "Install them with sudo apt-get? [y/N] " answer || true
  fi
  if [[ $answer != [yY]* ]]; then
    echo "Going on without them, in case you have them from elsewhere. To install them:" >&2
    echo "  sudo apt-get install ${missing[*]%%|*}" >&2
    exit 0
  fi
fi

# Without a network, CMake can still say whether what is here is enough.
go_on() {
  [[ -z ${CI:-} ]] || exit 1
  echo "Going on without these packages, which could not be installed: ${missing[*]%%|*}" >&2
  exit 0
}

"${as_root[@]}" apt-get update -qq || go_on
available=()
for package in "${missing[@]}"; do
  for name in ${package//|/ }; do
    apt-get install --simulate "$name" >/dev/null 2>&1 && break
  done
  available+=("$name")
done
echo "Installing ${available[*]}" >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq -y --no-install-recommends "${available[@]}" >/dev/null || go_on
