#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# deb.sh BUILD FOLDER: writes what BUILD installs as a .deb into FOLDER. Its maintainer is whoever
# makes it: DEBFULLNAME and DEBEMAIL, or else the user and the host.
set -euo pipefail
shopt -s nullglob inherit_errexit
umask 022
build=$(realpath "$1") folder=$(realpath -m "$2")
# shellcheck source=packaging/facts.sh.in
source "$build/packaging/facts.sh"
maintainer="${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@$(uname -n)}>"
architecture=$(dpkg --print-architecture)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$stage"
# dpkg-shlibdeps expects the layout of a source package.
root=debian/wattif
doc=$root/usr/share/doc/wattif
libraries=$root/usr/$libdir
mkdir -p "$folder" $root/DEBIAN
printf 'Source: wattif\n\nPackage: wattif\nArchitecture: any\n' >debian/control

lay_out() {
  DESTDIR=$PWD/$root cmake --install "$build" --prefix /usr --strip >/dev/null
  rm -r $root/usr/share/modulefiles
  sed -i 's|^prefix=.*|prefix=/usr|' "$libraries"/pkgconfig/*.pc
  if [[ -d $root/usr/share/zsh/site-functions ]]; then
    mv $root/usr/share/zsh/{site-functions,vendor-completions}
  fi
  find $root -path '*/share/man/*' -type f -exec gzip -9n {} +

  mv $doc/LICENSE $doc/copyright
  ln -s copyright $doc/LICENSE
  if [[ -e $doc/LICENSE.d3 ]]; then
    printf '\nThe executable holds a copy of D3, under these terms:\n\n' >>$doc/copyright
    cat $doc/LICENSE.d3 >>$doc/copyright
    rm $doc/LICENSE.d3
  fi
  printf 'wattif (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' "$version" \
    "$version" "$maintainer" "$(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" |
    gzip -9n >$doc/changelog.gz
  chmod -R u=rwX,go=rX $root
}

# The packages of the libraries that each file links. One that needs an MPI or StarPU is of use only
# to those who have that already, so it is a suggestion.
find_linked() {
  local file needed=() optional=()
  for file in "$root"/usr/bin/* "$libraries"/{,wattif/}*; do
    [[ -f $file && ! -L $file ]] || continue
    case ${file##*/} in
      *-openmpi* | *-mpich* | *-starpu*) optional+=("-e$file") ;;
      *) needed+=("-e$file") ;;
    esac
  done
  dpkg-shlibdeps -O --warnings=0 -xwattif -dDepends "${needed[@]}" -dSuggests "${optional[@]}" |
    sed 's/^shlibs://; s/=/: /'
}

# The packages of what is loaded or started at run time.
find_recommended() {
  local library owner launchers=()
  [[ ! -e $libraries/wattif/libwattif-probe-openmpi.so ]] || launchers+=(openmpi-bin)
  [[ ! -e $libraries/wattif/libwattif-probe-mpich.so ]] || launchers+=(mpich)
  ((${#launchers[@]} == 0)) || printf '%s, ' "${launchers[0]}${launchers[1]:+ | ${launchers[1]}}"
  for library in "${loaded_libraries[@]}"; do
    owner=$(dpkg-query --search "$library")
    printf '%s, ' "${owner%%:*}"
  done
  echo "libopenblas0 | libblas.so.3"
}

lay_out
for library in "$libraries"/lib*.so.0; do
  echo "$(basename "$library" .so.0) 0 wattif (>= $version)"
done >$root/DEBIAN/shlibs
echo "activate-noawait ldconfig" >$root/DEBIAN/triggers
(cd $root && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
linked=$(find_linked)
recommended=$(find_recommended)
cat >$root/DEBIAN/control <<CONTROL
Package: wattif
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size $root/usr | cut -f 1)
$linked
Recommends: $recommended
Section: science
Priority: optional
Description: measure a parallel program and predict it on another machine
 wattif measures the time, counters, energy and MPI calls of an unmodified
 program, keeps the results, and replays its trace on a simulated network.
 .
 This package has the commands, the library with its headers, and the manual.
CONTROL

name=wattif_${version}_$architecture.deb
dpkg-deb --root-owner-group --build $root "$name" >/dev/null
mv "$name" "$folder"
echo "Wrote $2/$name"
