#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# carry_libraries.sh PROGRAM FOLDER: copies the libraries that it needs, but not the C library's.
set -euo pipefail
mkdir -p "$2"
ldd "$1" | sed -En '/^\s*lib(c|m|dl|pthread|rt|gcc_s|stdc\+\+)\.so/d; s/.* => (\/.*) \(0x.*/\1/p' |
  xargs -r -d '\n' cp -fL -t "$2"
touch "$2/stamp"
