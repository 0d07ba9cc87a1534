#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# Ranking stored runs whose values are made up, so that the answers are known.
# shellcheck source=tests/sweep/lib.sh
source "$SOURCE/tests/sweep/lib.sh"

# Under noise cycles double on system b, and wall time never moves. An older campaign is all wrong.
expect_status 0 wattif run --json --no-probe -- true
jq '. as $run | [
  ({system: "a", campaign: "old"}, {system: "a", campaign: "new"}, {system: "b", campaign: "b"}) as $tags
  | ("none", "cpu cpus=program") as $noise | ("lj", "nanotube") as $app | (1, 2) as $size | range(3) as $i
  | def doubled(condition): if $noise != "none" and condition then 2 else 1 end;
    $run + {name: "made", tags: ($tags + {noise: $noise}), parameters: {app: $app, size: "\($size)"},
      metrics: ({wall_seconds: ($size + $i / 100), noise_seconds: 1, iterations: (7 * $size),
        instructions: (1000 * $size * doubled($tags.campaign == "old")), "page-faults": 50,
        cycles: (500 * $size * doubled($tags.system == "b"))}
        | map_values({value: ., source: "measured"}))}]
  | to_entries | map(.value + {id: "\(100000000000 + .key)", batch: "\(100000000000 + .key)",
      started_seconds: (1e9 + .key)})' out >made.json
expect_status 0 wattif import made.json

verdicts='(.ranking | map({(.counter): .verdict}) | add)'
expect_status 0 wattif noise rank made --json --group 'b, r, p, n'
expect_json "$verdicts | del(.wall_seconds) ==
  {instructions: \"resilient\", cycles: \"sensitive\", \"page-faults\": \"constant\"}"
expect_json '.runs == {quiet: 24, noisy: 24} and .follow_up == null'
expect_json '[.ranking[] | select(.recommended) | .counter] == ["instructions"]'
expect_json "[.groups[] | [.system, $verdicts.cycles]] == [[\"a\", \"resilient\"], [\"b\", \"sensitive\"]]"
expect_text err "did not clearly move even wall time"
expect_status 0 wattif noise rank made --json --all
expect_json "$verdicts.instructions != \"resilient\" and .runs.quiet == 36"
expect_status 0 wattif noise rank made --json --system a --benchmark lj --parameters size=2 \
  --resources p1 --noise 'cpu cpus=program' --counter iterations,cycles
expect_json "$verdicts == {iterations: \"resilient\", cycles: \"resilient\"} and .runs.noisy == 3"
expect_json 'all(.ranking[]; .growth == "untested")'
expect_status 0 wattif noise rank made --tex
expect_text out '1 & '

expect_status 0 wattif noise rank made --follow-up next.yaml
expect_text next.yaml "events: [instructions]"
expect_status 0 wattif noise rank made --follow-up next.yaml
expect_status 0 wattif sweep next.yaml --dry-run
write next.yaml mine
expect_status 2 wattif noise rank made --follow-up next.yaml
expect_equal "the user's file" "$(<next.yaml)" mine

expect_refusal "no run has 'noise_seconds'" wattif noise rank made --counter noise_seconds
expect_refusal "beside noise" wattif noise rank true
expect_refusal "'made'" wattif noise rank mad

# A program or a folder of that name does not hide the runs.
write made '#!/bin/sh'
expect_status 0 wattif noise rank made --json --benchmark nanotube
expect_json '.runs == {quiet: 12, noisy: 12} and all(.warnings[]; contains("commands") | not)'
expect_refusal "neither a folder" wattif noise rank ./made

jq '[last | .id = "200000000000" | .argv += ["--other"]
  | .metrics.cpu_seconds_outside_mpi = {value: 1, source: "measured"}]' made.json >other.json
expect_status 0 wattif import other.json
expect_status 0 wattif noise rank made
expect_text err "runs of different commands"
expect_text out cpu_seconds_outside_mpi
