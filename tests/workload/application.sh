# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2016
# application.sh ABI melt|hpcc HOSTS: a packaged program is traced and replayed, unmodified.
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"
# shellcheck source=json.sh
source "$SOURCE/tests/workload/json.sh"

if [[ $2 == melt ]]; then
  input=/usr/share/lammps/examples/melt/in.melt
  application=(lmp -in in.melt -log none)
  smaller=(-e 's/^run.*/run 50/' -e 'w in.melt')
else
  input=/usr/share/doc/hpcc/examples/_hpccinf.txt
  application=(hpcc)
  smaller=(-e 's/^1000\( *Ns\)/100\1/' -e 's/^2\( *Ps\)/1\1/' -e 'w hpccinf.txt')
fi
need_command "${application[0]}"
[[ -e $input ]] || skip "$input is not installed"
sed -n "${smaller[@]}" "$input"

hosts=$3
need_hosts "$hosts"

expect_status 0 "${on_hosts[@]}" wattif run --trace traced -- "$mpirun" -np 2 "${application[@]}"
expect_status 0 wattif trace traced --json
expect_json '.replayable and .ranks == 2 and .hosts == $hosts and .sends > 400
  and .sends == .receives and .bytes_sent == .bytes_received' --argjson hosts "$hosts"
sent=$(jq .bytes_sent out)

# The busier of the two ranks sends at least half of the bytes.
expect_status 0 wattif replay traced --machine fattree --set link.bandwidth=10MB/s --json
expect_json '.jobs[0] | .nodes == 2 and .bytes > $sent and .predicted_seconds > $sent / 2 / 1e7
  and .predicted_seconds > .compute_seconds' --argjson sent "$sent"
