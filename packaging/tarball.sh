#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# tarball.sh BUILD FOLDER: writes the source, with the D3 that BUILD uses, as a .tar.gz into FOLDER.
set -euo pipefail
build=$(realpath "$1") folder=$(realpath -m "$2")
cd "$(dirname "$0")/.."
# shellcheck source=packaging/facts.sh.in
source "$build/packaging/facts.sh"

if [[ $has_d3 != TRUE ]]; then
  echo "The tarball carries D3, and $1 has none; configure it with -DWATTIF_WITH_D3=ON." >&2
  exit 1
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
name=wattif-$version
mkdir -p "$folder" "$stage/$name/vendor/d3/dist"

# A tarball lists its own files, so that it can be packed again without git.
if [[ -e .git ]]; then
  git ls-files >"$stage/$name/MANIFEST"
  : "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct)}"
else
  cp MANIFEST "$stage/$name"
  : "${SOURCE_DATE_EPOCH:=$(stat -c %Y MANIFEST)}"
fi
tar -c --verbatim-files-from -T "$stage/$name/MANIFEST" | tar -x -C "$stage/$name"
cp "$d3" "$stage/$name/vendor/d3/dist/d3.min.js"
cp "$d3_licence" "$stage/$name/vendor/d3/LICENSE"

# The same source gives the same bytes, and so the same checksum.
tar -c -C "$stage" --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
  --mode=u=rwX,go=rX "$name" | gzip -9n >"$stage/$name.tar.gz"
mv "$stage/$name.tar.gz" "$folder"
echo "Wrote $2/$name.tar.gz"
