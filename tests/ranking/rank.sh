#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# rank.sh example|made_up: wattif noise rank, on NORC's own figures or on known behaviour.
# shellcheck source-path=SCRIPTDIR source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command jq python3

if [[ $1 == example ]]; then
  need_shared noise/example
  tar xzf "$SHARED/noise/example/experiment.tar.gz"
  while IFS=, read -r contribution visits rank metric figures; do
    expect_status 0 wattif noise rank . --contribution "$contribution" --visits "$visits" --json
    expect_json ".ranking[$rank - 1] | .counter == \"$metric\" and .norc.rank == $rank and
      ([[.norc | .mean[], .variance[]] + [.deviation, .susceptibility, .norc.weight, .resilience],
        [$figures]] | transpose | all(.[0] / .[1] - 1 | fabs < 1e-6))"
  done < <(tail -n +2 "$SHARED/noise/example/expected_ranking.csv" | tr -d '\r')
  expect_status 0 wattif noise rank result --tex
  expect_text out '1 & TOT\_INS & 0.7715 & 0.0585\% & 0.1671'
  expect_status 0 wattif noise rank . --regions --visits 50 --counter tot_ins --json
  expect_json '[.ranking[].regions[].region] == ["main/solve", "main/log"]'
  exit
fi

python3 "$SOURCE/tests/ranking/made_up.py"
expect_status 0 wattif noise rank . --noise HEAVY --json
expect_json '.ranking | map({(.counter): .verdict}) | add == {work: "resilient", time: "sensitive",
  doubles: "sensitive", zero: "constant", fixed: "constant", wraps: "wrapped"}'
expect_json '[.ranking[] | select(.recommended) | .counter, .growth] == ["work", "grows"]'
expect_json '.warnings == [] and .runs == {quiet: 10, noisy: 10}'
expect_json 'all(.ranking[]; .deviation < 1 or .deviation == null)' # sizes are not pooled
mv out of_folder
python3 -m zipfile -c all.zip result
expect_status 0 wattif noise rank all.zip --noise HEAVY --json
cmp out of_folder || fail "the zip ranks differently"

expect_status 0 wattif noise rank . --parameters small --noise IDLE
expect_text err "did not clearly move even wall time"
expect_text out "growth is untested"
expect_status 0 wattif noise rank . --group b,s,r,parameters --json
expect_json '[.groups[] | .noise, (.ranking[] | select(.counter == "doubles").verdict)] ==
  ["HEAVY", "sensitive", "IDLE", "resilient"]'
cp -r result odd
for folder in odd/app/here/n1p1t1/*/*.small; do
  mv "$folder" "${folder%small}x=1,y=2"
  mv "${folder%small}large" "${folder%small}"
done
for label in x=1,y=2 ""; do
  expect_status 0 wattif noise rank odd --parameters "$label" --json
  expect_json '.runs == {quiet: 5, noisy: 10}'
done
expect_refusal "no run has 'HAEVY'" wattif noise rank . --noise HAEVY
expect_refusal "a percentage" wattif noise rank . --contribution lots
expect_refusal "--group takes" wattif noise rank . --group colour
expect_refusal "neither a folder nor a whole zip" wattif noise rank of_folder
expect_refusal "did you mean 'rank'" wattif noise rnak

runs=$(echo result/app/here/n1p1t1/*/HEAVY.small)/measurement
truncate -s 700 "$runs.r1/profile.cubex"
rm "$runs.r2/profile.cubex"
truncate -s 2G "$runs.r3/profile.cubex"
mv "$runs.r4" "$runs.r4.tmp"
expect_status 0 wattif noise rank . --parameters small --noise HEAVY
for text in "r1/profile.cubex: it is cut short" "r2/profile.cubex: No such" "limit of 1 GiB" \
  "did not finish" "skipped 4 of 10 profiles"; do
  expect_text err "$text"
done
expect_text out "too few runs"
! grep -Eiw 'nan|inf' out || fail "a figure is not a number"
