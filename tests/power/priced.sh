# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Joules and clocks on the command line, against sums done by hand.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

near() {
  expect_json "(($1) / ($2) - 1) | fabs < 1e-3"
}

cat >m.yaml <<END
topology: {kind: fattree, nodes: 4, nodes_per_switch: 4}
link: {bandwidth: 100GB/s, latency: 1us}
node: {ranks: 2, nominal_frequency: 2GHz, frequency_share: 50%}
power: {node: 100W, core: 8W, core_waiting: 4W, switch: 30W, link: 2W}
END
even=barrier:ranks=4,compute=1s
uneven=barrier:ranks=8,compute=1s,imbalance=100%

expect_status 0 wattif replay $even --machine torus
expect_text out "no power model; set power.node"
expect_status 0 wattif replay $even --machine torus --json
expect_json '.energy.source == "unavailable" and .energy.energy_joules == null'

expect_status 0 wattif replay $even --machine m.yaml --vary node.frequency=2GHz,1GHz --json
near .energy.node_joules "2 * 100 + 4 * 8"
near .energy.network_joules ".machine.switches * 30 + .machine.cables * 2"
near ".what_ifs[1].jobs[0].predicted_seconds" 1.5
near ".what_ifs[1].jobs[0].node_joules" "1.5 * (2 * 100 + 4 * 8 / 4)"
expect_status 0 wattif show last --json
expect_json '.metrics.energy_joules.source == "predicted"'
near .metrics.node_joules.value 312

# The jobs have their own nodes for their own time, and the network is on for the longer.
expect_status 0 wattif replay $even barrier:ranks=2,compute=3s --machine m.yaml --json
near ".jobs[1].node_joules" "3 * (100 + 2 * 8)"
near ".jobs[1].network_joules" ".energy.network_joules * 3 / 5"
near "[.jobs[].energy_joules] | add" .energy.energy_joules

expect_status 0 wattif replay $even barrier:ranks=2,compute=3s --machine m.yaml \
  --set power.switch=auto --set power.link=auto
expect_text out "232 W"
expect_text out "leaves out: switches, links, traffic"

# Two messages, each over two links.
expect_status 0 wattif replay permutation:ranks=2,bytes=1MB --machine fattree --json \
  --set power.nanojoules_per_byte=2
near .energy.network_joules 0.008
expect_json '.energy.node_joules == null and .energy.covers == ["traffic"]'

expect_status 0 wattif replay $uneven --machine m.yaml --write-clocks plan --json \
  --set "node.frequencies_mhz=[1200,1700]"
expect_json '.clock_plan.hertz | unique - [1.2e9, 1.7e9] == [2e9] and length == 8'
expect_json '.clock_plan.saving_share > 0'
planned=$(jq -c '[.jobs, .energy]' out)
printf '\xef\xbb\xbf' | cat - plan | sed 's/$/\r/; s/MHz/ mhz/' >saved
expect_status 0 wattif replay $uneven --machine m.yaml --clocks saved --json
expect_equal "the saved plan's result" "$(jq -c '[.jobs, .energy]' out)" "$planned"
expect_status 0 wattif replay $even --machine m.yaml --plan-clocks
expect_text out "change nothing"

# A written machine is the same machine.
for machine in "$SOURCE"/examples/machines/*.yaml ethernet; do
  halo=halo2d:ranks=12,compute=1us
  expect_status 0 wattif replay $halo --machine "$machine" --json --write-machine copy.yaml \
    --set "link.efficiency=1KiB=0.412345 1MiB=1" --set mpi.overhead=123.4567ns
  first=$(jq -c 'del(.machine.name, .warnings)' out)
  expect_status 0 wattif replay $halo --machine copy.yaml --json
  expect_equal "the copy of $machine" "$(jq -c 'del(.machine.name, .warnings)' out)" "$first"
done

refuse() {
  expect_refusal "$1" wattif replay $even --machine "${@:2}"
}
refuse node.nominal_frequency torus --set node.frequency=1GHz
refuse "needs the cores' power" torus --plan-clocks
refuse "is below" m.yaml --set node.min_frequency=1GHz --set node.frequency=900MHz
refuse "give one of them" m.yaml --plan-clocks --clocks plan
refuse "without noise" m.yaml --plan-clocks --noise periodic:every=1ms,length=1us
refuse overwrite m.yaml --write-machine ./m.yaml
refuse "cannot write" m.yaml --write-clocks missing/plan
refuse "--power: " m.yaml --power nothing
for line in "4 1GHz" "2-1 1GHz" "1 fast" "1" "0 1GHz" "-1 1GHz" "1 0"; do
  printf '0 2GHz\n%s\n' "$line" >bad
  refuse "bad:2: " m.yaml --clocks bad
done
