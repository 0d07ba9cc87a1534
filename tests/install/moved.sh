#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# moved.sh: an installation works after a move, as commands, as a module and as a library.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command cmake c++ jq pkg-config modulecmd readelf
PATH=${PATH#"$BUILD/bin:"}

# Naming the component spares the list of the user's own installation, install_manifest.txt.
DESTDIR=$PWD/stage expect_status 0 cmake --install "$BUILD" --component Unspecified --prefix /opt/w
prefix="$(pwd -P)/moved here"
mv stage/opt/w "$prefix"
expect_equal "what lies outside the prefix" "$(find stage ! -type d)" ""

find "$prefix" -type f -exec readelf --dynamic {} + 2>/dev/null | grep 'PATH)' >mentions || true
find "$prefix" \( -name '*.cmake' -o -name '*.pc' \) -exec cat {} + >>mentions
! grep -F -e "$BUILD" -e "$SOURCE" -e /opt/w mentions || fail "the installation names a fixed path"

unset MANPATH
mkdir -p site/wattif
ln -s "$prefix"/share/modulefiles/wattif/* site/wattif
eval "$(MODULEPATH=$PWD/site modulecmd bash load wattif)"
expect_equal "the module's wattif" "$(command -v wattif)" "$prefix/bin/wattif"
expect_equal "what would hide the system's man pages" "${MANPATH:-}" ""
version=$(pkg-config --modversion wattif)
expect_equal "the version" "$(wattif --version | sed -n 1p)" "wattif $version"

# expect_user PROGRAM: it finds the library, its plugin and, under wattif, the probe.
expect_user() {
  expect_status 0 wattif run --quiet -- "$1"
  expect_text out "wattif $version replayed 8 ranks"
  expect_status 0 wattif show last
  expect_text out user_region
}

# compile COMPILER SOURCE PACKAGE: pkg-config escapes spaces, and read undoes that.
compile() {
  local flags
  # shellcheck disable=SC2162
  read -a flags < <(pkg-config --cflags --libs "$3")
  "$1" "$2" "${flags[@]}" -Wl,-rpath,"$libraries" -o by_pkg_config
}

projects=$SOURCE/tests/install
libraries=$(find "$prefix" -name libwattif.so -printf %h)
for language in c cxx; do
  expect_status 0 cmake -S "$projects/$language" -B $language
  expect_status 0 cmake --build $language
  expect_user $language/user
done
compile cc "$projects/c/user.c" wattif
expect_user ./by_pkg_config
mkdir linked
ln -s "$libraries"/libwattif.so.0 linked
LD_LIBRARY_PATH=linked expect_status 0 ./by_pkg_config
compile c++ "$projects/cxx/user.cpp" wattif
expect_user ./by_pkg_config
if has_feature starpu; then
  c/starpu_user
  compile cc "$projects/c/starpu_user.c" wattif-starpu
  ./by_pkg_config
fi

examples=$prefix/share/doc/wattif/examples
workload=halo2d:ranks=4
if [[ -x $BUILD/examples/heat ]]; then
  mpirun=$(<"$BUILD/examples/launcher")
  compile "${mpirun%mpirun*}mpicc${mpirun##*mpirun}" "$examples/heat.c" wattif
  expect_status 0 wattif run --trace heat -- "$mpirun" -np 2 ./by_pkg_config
  expect_text err "traced 2 ranks"
  expect_status 0 wattif bench sort --size 1000
  workload=heat
fi
expect_status 0 wattif replay $workload --machine "$examples/machines/torus.yaml" --name moved \
  --json
expect_json '.jobs[0].predicted_seconds > 0'
if has_feature d3; then
  expect_status 0 wattif report moved --output report.html
  expect_text report.html '"moved"'
  [[ -s $examples/../LICENSE.d3 ]] || fail "D3's licence is not installed"
fi
