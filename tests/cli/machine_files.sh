#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Machine files read the same however they were saved, and a mistake names its line.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_shared tracer/data/generated-traces.tar.gz
tar xzf "$SHARED/tracer/data/generated-traces.tar.gz" traces/alltoall-8-4096

predict() {
  wattif replay traces/alltoall-8-4096 --machine "$1" --json 2>/dev/null | jq -e .jobs[0].predicted_seconds
}

# refused FILE SED_SCRIPT TEXT
refused() {
  sed "$2" "$1" >"bad.${1##*.}"
  expect_refusal "$3" wattif replay traces/alltoall-8-4096 --machine "bad.${1##*.}"
}

cat >m.yaml <<'YAML'
topology:
  kind: torus
  dims: [4, 2]
link: {bandwidth: 10GB/s, latency: 100ns}
YAML
cp "$SHARED/tracer/data/examples/conf/dfly.conf" m.conf
for file in m.yaml m.conf; do
  expected=$(predict $file)
  sed 's/$/\r/' $file >"crlf-$file"
  sed '1s/^/\xef\xbb\xbf/; s/$/  \n/' $file >"bom-$file"
  iconv -t UTF-16 $file >"wide-$file"
  sed 's/kind: torus/Kind: Torus/; s/routing="nonminimal"/ROUTING = " NonMinimal "/' $file >"case-$file"
  cp $file "${file}_without_suffix"
  for variant in {crlf,bom,wide,case}-$file "${file}_without_suffix"; do
    expect_equal "$variant" "$(predict "$variant")" "$expected"
  done
done

refused m.yaml 's/dims/dimms/' "bad.yaml:3: there is no setting 'topology.dimms'; did you mean"
refused m.yaml 's/torus/ring/' "bad.yaml:2: topology.kind: 'ring' is not torus"
refused m.yaml 's/4, 2/4, 0/' "bad.yaml:3: topology.dims: 0 is out of range"
refused m.yaml 's/100ns/100/' "bad.yaml:4: link.latency: '100' is not a time"
refused m.yaml 's/latency: 100ns/bandwidth: 1GB\/s/' "already set on line 4"
refused m.yaml 's/}$//' "not valid YAML"
refused m.yaml '4d' "no link.bandwidth"
refused m.yaml 'd' "no topology.kind"
refused m.yaml 's/^link:.*/link: fast/' "bad.yaml:4: link is a section"
refused m.yaml 's/torus/\x00/' "not a text file"

refused m.conf 's/soft_delay="200"/soft_delay="2oo"/' "bad.conf:40: soft_delay: '2oo' is not a number"
refused m.conf 's/soft_delay/soft_dealy/' "did you mean soft_delay"
refused m.conf 's/"5.25";/"5.25"/' "bad.conf:32: the value of local_bandwidth needs a ';'"
refused m.conf 's/"5.25"/"0"/' "bad.conf:32: local_bandwidth"
refused m.conf 's/"264"/"263"/' "whole groups"
refused m.conf 's/"dragonfly",/"dragonfly_plus",/' "no model of 'dragonfly_plus'"
refused m.conf '/routing=/d' "routing: this key is missing"
refused m.conf '/^}/d' "ends inside a section"

sed 's/rdma_delay/colour="red"; &/' m.conf >odd.conf
expect_status 0 wattif replay traces/alltoall-8-4096 --machine odd.conf
expect_text err "odd.conf:41: colour has no effect"

printf 'topology: {kind: fattree}\n\n# caf\xe9 \nlink: {bandwidth: 1GB/s}\n' >latin.yaml
expect_refusal "latin.yaml:3:" wattif replay barrier:ranks=2 --machine latin.yaml
expect_text err "save the file as plain UTF-8"
sed 's/^ /\xc2\xa0/' m.conf >pasted.conf
expect_equal "a file with no-break spaces" "$(predict pasted.conf)" "$(predict m.conf)"
