#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Edge lists, route tables and CODES' options work as described, and a mistake names its line.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_shared tracer/data/generated-traces.tar.gz
data=$SHARED/tracer/data
tar xzf "$data/generated-traces.tar.gz" traces/alltoall-12-262144
replay=(wattif replay traces/alltoall-12-262144 --machine)

predict() {
  "${replay[@]}" "$@" --json 2>/dev/null | jq -e .jobs[0].predicted_seconds
}

# refused FILE SED_SCRIPT TEXT MACHINE: the machine is refused while the file is so changed.
refused() {
  sed -i.good "$2" "$1"
  expect_refusal "$3" "${replay[@]}" "${4:-$1}"
  mv "$1.good" "$1"
}

# Three leaves under two spines, as an edge list and as a fat tree.
mkdir net
printf '\xef\xbb\xbf# spines\r\nnodes 5-6 9\r\n\r\n5 1\r\n5 2\r\n6 1 # up\r\n6\t2\r\n1 9\r\n2,9' >net/tree.txt
link='link: {bandwidth: 1GB/s}'
echo -e "topology: {kind: edge-list, file: tree.txt, nodes_per_switch: 4, routing: static}\n$link" >net/list.yaml
echo -e "topology: {kind: fattree, nodes_per_switch: 4, taper: 2, spines: 2, routing: static}\n$link" >tree.yaml
expect_equal "the edge list's time" "$(predict net/list.yaml)" "$(predict tree.yaml)"
refused net/tree.txt '4s/5 1/5/' "tree.txt:4: a link needs two switches" net/list.yaml
refused net/tree.txt '4s/5 1/5 -1/' "tree.txt:4: '-1' is not a switch" net/list.yaml
refused net/tree.txt '4s/5 1/5 5/' "tree.txt:4: switch 5 is linked to itself" net/list.yaml
refused net/tree.txt '4s/5 1/5 1 7/' "tree.txt:4: only 'global' may follow" net/list.yaml
refused net/tree.txt '4s/5 1/20 21/' "tree.txt:4: switch 20 has no path to switch 5" net/list.yaml
refused net/tree.txt '2s/5-6/0-99999/' "tree.txt:2: an edge list can have at most" net/list.yaml
refused net/tree.txt d "there are no links" net/list.yaml
refused net/list.yaml 's/tree.txt/absent.txt/' "net/absent.txt: No such file"
seq 70 | awk '{ print $1, $1 + 1 }' >line.txt
expect_refusal "line.txt:64: switch 65 is over 63 hops" "${replay[@]}" net/list.yaml --set topology.file=line.txt

# The same tree's routes as tables, in which a leaf sends odd nodes up by its second uplink.
mkdir tables
for switch in 0 1 2 3 4; do
  for node in {0..11}; do
    port=$((switch > 2 ? node / 4 : node / 4 == switch ? node % 4 : 4 + node % 2))
    printf '0x00000040%08x %d\n' "$node" $((port + 1))
  done >"tables/0x0000000$((switch > 2 ? 2 : 1))0000000$switch.lft"
done
sed 's/routing:/tables: tables, &/' tree.yaml >tabled.yaml
expect_equal "the tables' time" "$(predict tabled.yaml)" "$(predict tree.yaml)"
leaf=tables/0x0000000100000000.lft
refused $leaf '5s/ .*//' "$leaf:5: expected a node's GUID and a port" tabled.yaml
refused $leaf '5s/ .*/ 99/' "$leaf:5: node 4 by port 99 is out of range" tabled.yaml
refused $leaf 5d "$leaf: the route to node 4 is missing" tabled.yaml
refused $leaf '5s/ .*/ 1/' "the route to node 4 does not lead to it" tabled.yaml
refused tables/0x0000000200000003.lft '5s/ .*/ 1/' "goes up after going down" tabled.yaml
sed -i 's/ 6$/ 5/' tables/*
[[ $(predict tabled.yaml) != "$(predict tree.yaml)" ]] || fail "the tables are not followed"

install -m 644 "$data/conf/slimfly-150.conf" "$data"/examples/conf/{fattree,dfly}.conf .
refused slimfly-150.conf 's/num_routers="5"/num_routers="6"/' "conf:24: num_routers: topology.q: a slim fly needs a prime"
refused slimfly-150.conf 's/"1", "4"/"1", "2"/' "conf:28: generator_set_X: topology.x: it has 1, so it needs 4"
refused slimfly-150.conf 's/"2", "3"/"1", "4"/' "add 2 to a generator set"
refused slimfly-150.conf 's/"50";$/"49";/' "conf:5: repetitions"
refused fattree.conf 's/"adaptive"/"static"/' "routing_folder: there is no folder 'full_routes'"
refused fattree.conf 's/num_rails="1"/num_rails="2"/' "fattree_switch: it is 3, but must be 6"
refused fattree.conf 's/"fcfs"/"lottery"/' "modelnet_scheduler"
for model in simplenet simplep2p loggp dragonfly_custom dragonfly_dally; do
  refused fattree.conf "s/( \"fattree\"/( \"$model\"/" "no model of '$model'"
done

sed -i 's/rdma_delay/credit_delay="5"; dump_topo="1"; &/' dfly.conf
expect_status 0 "${replay[@]}" dfly.conf
expect_text err "dfly.conf:41: credit_delay has no effect"
expect_text err "dfly.conf:41: dump_topo has no effect"
expect_status 0 "${replay[@]}" fattree.conf
grep -q 'no effect here: .*rail_select' err || fail "idle keys get no warning: $(cat err)"

# as_tracer SECONDS SED_SCRIPT: within 15% of what TraceR gave for fattree.conf so changed.
as_tracer() {
  sed "$2" fattree.conf >changed.conf
  predict changed.conf | jq -e ". / $1 | . > 0.85 and . < 1.15" >/dev/null ||
    fail "with $2, the time is $(predict changed.conf) and not about $1"
}
rails='s/num_rails="1"/num_rails="2"/; s/fattree_switch="3"/fattree_switch="6"/'
as_tracer 0.0005539 's/"fcfs"/"priority"/'
as_tracer 0.0004404 's/tapering="1"/tapering="3"/; s/_fattree="4"/_fattree="6"/; s/server="8"/server="6"/'
as_tracer 0.0003930 "$rails"'; s/queues="1"/queues="2"/'
as_tracer 0.0003748 "$rails"'; s/"dedicated"/"adaptive"/; s/ft_type="0"/ft_type="1"/'
as_tracer 0.0002769 "$rails"'; s/ft_type="0"/ft_type="2"/; s/_fattree="4"/_fattree="8"/'
