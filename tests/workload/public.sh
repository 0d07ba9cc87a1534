# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2016
# Other tools' archives give the figures counted with otf2-print, and are replayed or refused.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
# shellcheck source=json.sh
source "$SOURCE/tests/workload/json.sh"
need_shared tracing/traces/expected.tsv

traces=$SHARED/tracing/traces
checked=0
while read -r name anchor ranks locations events sends receives sent received ends handles _ span app; do
  expect_status 0 wattif trace "$traces/$name/$anchor" --json
  expect_equal "the counts of $name" \
    "$(jq -r '[.ranks, .locations, .events, .sends, .receives, .bytes_sent, .bytes_received,
      .collectives, .handle_collectives] | join(" ")' out)" \
    "$ranks $locations $events $sends $receives $sent $received $ends $handles"
  expect_json '(.span_seconds - $span | fabs) < 1e-6' --argjson span "$span"
  expect_json 'if $app then (.recorded_seconds - $app | fabs) < 1e-6
    else .recorded_seconds == null end' --argjson app "${app/NA/null}"

  replay=(wattif replay "$traces/$name" --machine fattree --json)
  if ((ranks == 0)); then
    expect_json '.replayable | not'
    expect_refusal "no MPI ranks" "${replay[@]}"
  elif [[ $name == eztrace-* ]]; then
    expect_json '.replayable | not'
    expect_refusal "EZTrace did not record all its receives" "${replay[@]}"
  else
    expect_json '.replayable and all(.warnings[]; contains("no receive") | not)'
    expect_status 0 "${replay[@]}"
    expect_json '.jobs[0] | .messages >= $sends and .bytes >= $sent
      and .predicted_seconds >= .compute_seconds' --argjson sends "$sends" --argjson sent "$sent"
  fi
  checked=$((checked + 1))
done < <(tail -n +2 "$traces/expected.tsv")
((checked >= 10)) || fail "only $checked traces were checked"

# Its ranks wait for each other, not for the network.
expect_status 0 wattif replay "$traces/late-sender-4" --machine fattree --json
expect_json '.jobs[0] | (.predicted_seconds / .recorded_seconds - 1 | fabs) < 0.01'
