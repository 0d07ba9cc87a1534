#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# What 'make shell' asks of each container engine, with stand-ins for them all.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
unset ENGINE ENGINE_FLAGS

# No real engine is on this PATH.
mkdir bin "my work"
for tool in bash dirname find id mkdir realpath; do
  ln -s "$(type -P $tool)" bin
done

# stand_in NAME STATUS: a program that notes its arguments.
stand_in() {
  printf '#!/usr/bin/env bash\nprintf "[%%s]" %s "$@" >>%q\nexit %d\n' "$1" "$scratch/calls" "$2" \
    >"bin/$1"
  chmod +x "bin/$1"
}

open_shell() {
  : >calls
  env -C "my work" PATH="$PWD/bin" "$SOURCE/packaging/shell.sh" "$PWD/images" </dev/null
}

expect_status 1 open_shell
expect_text err "podman is not installed"
stand_in docker 1
expect_status 1 open_shell
expect_text err "docker is installed but does not answer"
ENGINE=lxc expect_status 1 open_shell
expect_text err "set it to docker, podman or apptainer"

stand_in apptainer 0
stand_in nvidia-smi 0
expect_status 0 open_shell
expect_text calls "[apptainer][build][--force][$(pwd -P)/images/wattif.sif][packaging/wattif.def]"
expect_text calls "[--nv]"
touch images/wattif.sif
expect_status 0 open_shell
! grep -qF "[build]" calls || fail "an image that was up to date was built again"

stand_in podman 0
expect_status 0 open_shell
expect_text err "gets no GPU"
expect_text calls "[podman][run][--rm][--interactive][--network][host]"

stand_in docker 0
stand_in nvidia-ctk 0
expect_status 0 open_shell
expect_text calls "[docker][build][--file]"
expect_text calls "/my work][--workdir]"
expect_text calls "[--user][$(id -u):$(id -g)]"
expect_text calls "[--gpus][all]"
