#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# teams.sh COMPILER: OpenMP teams follow the mask with --resize-teams, and only then.
# shellcheck source=tests/cores/lib.sh
source "$SOURCE/tests/cores/lib.sh"
need_two_cpus
need_command "$1"
build() {
  "$1" -D_GNU_SOURCE -fopenmp "$SOURCE/tests/cores/regions.c" "${@:2}"
}
build "$1" -o regions || skip "$1 has no OpenMP"

whole="2 3 2 2 2;"
cut="1 3 1 1 1;"
expect_status 0 wattif share run ./regions
expect_equal "the teams" "$(<out)" "$whole$whole$whole"
expect_status 0 wattif share run --resize-teams ./regions
expect_equal "the resized teams" "$(<out)" "$cut$whole$cut"
OMP_NUM_THREADS=1 expect_status 0 wattif share run --resize-teams ./regions
expect_equal "the teams of one" "$(<out)" "$cut$cut$cut"

build "$1" -shared -fPIC -o regions.so
expect_status 0 wattif share run --resize-teams python3 -c \
  'import ctypes; ctypes.CDLL("./regions.so").main()'
expect_equal "the teams of a private runtime" "$(<out)" "$cut$whole$cut"
