#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# shell.sh FOLDER: builds the container and opens a shell in it, with the user's identity, folder
# and store. ENGINE chooses docker, podman or apptainer; Apptainer's image is kept in FOLDER.
set -euo pipefail
source_folder=$(realpath "$(dirname "$0")/..")
image=$(realpath -m "$1")/wattif.sif
store=$(realpath -m "${WATTIF_STORE:-${XDG_DATA_HOME:-$HOME/.local/share}/wattif/runs.db}")
read -ra flags <<<"${ENGINE_FLAGS:-}"

die() {
  printf '%s\n' "$@" >&2
  exit 1
}

choose_engine() {
  local engine troubles=()
  for engine in ${ENGINE:-docker podman apptainer}; do
    [[ $engine =~ ^(docker|podman|apptainer)$ ]] ||
      die "ENGINE is '$engine'; set it to docker, podman or apptainer."
    if ! command -v "$engine" >/dev/null; then
      troubles+=("  $engine is not installed")
    elif [[ $engine != apptainer ]] && ! "$engine" info &>/dev/null; then
      troubles+=("  $engine is installed but does not answer; '$engine info' says why")
    else
      echo "$engine"
      return
    fi
  done
  die "There is no container engine to use:" "${troubles[@]}" \
    "Install or start one, or do without: 'make install PREFIX=FOLDER' needs none."
}

has_gpu() {
  nvidia-smi --list-gpus &>/dev/null
}

greet() {
  echo "The address that 'wattif report --serve' prints in this shell works on this host too." >&2
}

# Apptainer shares the host's network and identity by itself.
enter_apptainer() {
  cd "$source_folder"
  if [[ ! -e $image ||
    -n $(find CMakeLists.txt cmake docs examples include packaging scripts src \
      -newer "$image" -print -quit) ]]; then
    mkdir -p "${image%/*}"
    apptainer build --force "$image" packaging/wattif.def
  fi
  cd - >/dev/null
  ! has_gpu || flags+=(--nv)
  greet
  exec apptainer shell --bind "${store%/*}" --env "WATTIF_STORE=$store" "${flags[@]}" "$image"
}

enter_docker_or_podman() {
  "$engine" build --file "$source_folder/packaging/Dockerfile" --tag wattif "$source_folder"
  local gpus=(--gpus all)
  if [[ $engine == docker ]]; then
    # Docker's filter of system calls lets perf_event_open through only with this capability.
    flags+=(--user "$(id -u):$(id -g)" --cap-add PERFMON)
  else
    flags+=(--userns keep-id)
    gpus=(--device nvidia.com/gpu=all)
  fi
  if has_gpu && command -v nvidia-ctk >/dev/null; then
    flags+=("${gpus[@]}")
  elif has_gpu; then
    echo "The container gets no GPU, since the NVIDIA Container Toolkit is not installed." >&2
  fi
  [[ ! -t 0 ]] || flags+=(--tty)
  [[ ${store%/*} == "$PWD" ]] || flags+=(--volume "${store%/*}:${store%/*}")
  greet
  # The report listens on the loopback address alone, which a published port would not reach.
  exec "$engine" run --rm --interactive --network host --shm-size 1g --volume "$PWD:$PWD" \
    --workdir "$PWD" --env HOME=/tmp --env "WATTIF_STORE=$store" "${flags[@]}" wattif bash
}

engine=$(choose_engine)
mkdir -p "${store%/*}"
if [[ $engine == apptainer ]]; then enter_apptainer; else enter_docker_or_podman; fi
