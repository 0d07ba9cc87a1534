#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Likely mistakes lose nothing, and are told with their cause.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

expect_status 0 wattif run --name kept -- true
ln -s "$WATTIF_STORE" link
cp "$SOURCE/examples/machines/powered.yaml" machine.yaml
replay=(wattif replay allreduce:ranks=4 --machine machine.yaml --plan-clocks)
for flag in --write-machine --write-clocks; do
  expect_refusal "the store itself" "${replay[@]}" $flag link
  expect_refusal "would overwrite machine.yaml" "${replay[@]}" $flag ./machine.yaml
done
expect_refusal "would overwrite both" "${replay[@]}" --write-machine both --write-clocks both
expect_refusal "the store itself" wattif calibrate --output link -- true
expect_status 0 wattif show kept

WATTIF_STORE=machine.yaml expect_status 0 wattif doctor
expect_text out "not a wattif store"
cmp "$SOURCE/examples/machines/powered.yaml" machine.yaml

printf '#!/bin/sh\r\ntrue\r\n' >windows-script
chmod +x windows-script
expect_status 127 wattif run -- ./windows-script
expect_text err CRLF
expect_status 127 wattif run -- windows-script
expect_text err "put ./ before it"

printf '%s\n' 'command: "true"' 'knobs: {cpu.frequency: [1GHz]}' 'repeat: 1' 'warmup: 0' >clocks.yaml
mkdir empty
WATTIF_SYSFS=$PWD/empty expect_status 1 wattif sweep clocks.yaml
cat out err >told
expect_text told cpufreq

if [[ -x $BUILD/examples/heat ]]; then
  expect_status 0 wattif run --name sweep --trace heat -- \
    "$(<"$BUILD/examples/launcher")" -np 1 "$BUILD/examples/heat"
  expect_status 0 wattif replay sweep --machine torus
fi
expect_refusal "needs its size" wattif replay halo2d --machine torus
