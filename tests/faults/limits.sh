#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Input past a limit of docs/limits.md is refused with little memory and little time.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"

# AddressSanitizer reserves terabytes of addresses.
grep -q libasan "$BUILD/bin/wattif" || grep -q __asan_init "$BUILD/bin/wattif" || ulimit -v 524288
ulimit -t 10

# repeated COUNT TEXT
repeated() {
  yes -- "$2" | head -n "$1" | tr -d '\n' || true
}

replay=(wattif replay halo3d:ranks=8 --machine)
expect_refusal 16777216 wattif replay barrier:ranks=1e12 --machine fattree
expect_refusal "16,777,216" wattif replay halo3d:dims=9999x9999x9999 --machine fattree
expect_refusal "16,777,216" wattif replay barrier:ranks=16777216{,} --machine fattree
expect_refusal "8,192" wattif replay alltoall:ranks=100000,algorithm=linear --machine fattree
expect_refusal "16 TiB" wattif replay halo3d:ranks=8,bytes=17TiB --machine fattree
expect_refusal "limit" "${replay[@]}" torus --set topology.dims=65535x65535x65535
expect_refusal "8 dimensions" "${replay[@]}" torus --set "topology.dims=$(repeated 8 2x)2"
expect_refusal "64 numbers" "${replay[@]}" torus --set "topology.dims=$(repeated 64 2x)2"
expect_refusal "limit" "${replay[@]}" dragonfly --set topology.groups=65535 \
  --set topology.group_size=4096 --set topology.global_links=4096
expect_refusal "prime below" "${replay[@]}" fattree --set topology.kind=slimfly --set topology.q=65521
times=$(seq -s ns, 1000)ns
expect_refusal "1000" "${replay[@]}" fattree --vary "link.latency=$times" \
  --vary "link.node_latency=$times" --vary "node.message_gap=$times"

expect_refusal "64 MiB" "${replay[@]}" /dev/zero
expect_refusal "64 MiB" "${replay[@]}" fattree --set topology.kind=edge-list --set topology.file=/dev/zero
expect_refusal "of 4 MiB" wattif sweep /dev/zero
expect_refusal "of 4 MiB" wattif share simulate /dev/zero
expect_refusal /dev/zero wattif import /dev/zero
expect_refusal /dev/zero wattif replay /dev/zero --machine fattree
expect_refusal /dev/zero "${replay[@]}" fattree --placement /dev/zero

# experiment TEXT LINE...
experiment() {
  printf '%s\n' 'command: "true"' "${@:2}" >e.yaml
  expect_refusal "$1" wattif sweep e.yaml --dry-run
}
experiment "100,000" 'parameters: {n: {from: 1, to: 1e15}}'
experiment "100,000" 'parameters:' "  "{a..t}': {from: 1, to: 10}'
experiment "100,000" 'parameters: {n: {from: 1, to: 1000}}' 'repeat: 1000'
experiment "20" 'parameters:' "  "{a..u}': 1'
experiment "1000 keys" 'environment:' "  A"{0..1000}': 1'
experiment "4 MiB" "# $(repeated 100000 "$(repeated 50 x)")"
experiment "e.yaml:2" "parameters: $(repeated 100000 '[')"

# Each line is ten times the one before.
echo 'a0: &a0 [x]' >bomb.yaml
for level in {1..30}; do
  echo "a$level: &a$level [$(repeated 10 "*a$((level - 1)),")]"
done >>bomb.yaml
repeated 1000000 '[' >deep.yaml
for file in bomb.yaml deep.yaml; do
  expect_refusal $file "${replay[@]}" $file
  expect_refusal $file wattif sweep $file
  expect_refusal $file wattif share simulate $file
done
{ printf '{"name":' && cat deep.yaml; } >deep.json
expect_refusal deep.json wattif import deep.json

echo 'workers: {cpu: 8}
contexts: [{name: a, work: 1e15, task_work: 1, speed: {cpu: 1}}]' >tasks.yaml
expect_refusal "20,000,000" wattif share simulate tasks.yaml
expect_refusal "1000 bytes" wattif noise make "$(repeated 1001 C)"
expect_status 125 wattif run --repeat 10001 -- true
expect_text err "10,000"

# 2 GiB of zeros, as gzip members of 8 MiB.
head -c 8M /dev/zero | gzip >bomb.cubex
for _ in {1..8}; do
  cat bomb.cubex bomb.cubex >twice
  mv twice bomb.cubex
done
expect_refusal bomb.cubex wattif import bomb.cubex

# What is within the limits, but too much for the memory, fails with a message.
if [[ $(ulimit -v) != unlimited ]]; then
  expect_status 1 wattif replay barrier:ranks=16777216 --machine fattree --set node.ranks=64
  expect_text err "out of memory"
fi
