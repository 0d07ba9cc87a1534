#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# only.sh BUILD NAME [FOLDER]: runs check_NAME.py alone, and leaves its pages in that new folder.
set -euo pipefail
SOURCE=$(realpath "$(dirname "$0")/../..") BUILD=$(realpath "$1")
if (($# > 2)); then
  mkdir "$3"
  KEEP_IN=$(realpath "$3")
fi
export SOURCE BUILD KEEP_IN SHARED=${SHARED:-$SOURCE/../shared}
exec bash "$SOURCE/tests/report/page.sh" "$2"
