# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A run's energy is what the program itself adds to the counters.
# shellcheck source=tree.sh
source "$SOURCE/tests/meters/tree.sh"

put_zone 0 package-0 262100000000
put_zone 0:0 core 0
put_zone 0:1 dram 1000000
put nvml/0/uuid GPU-0
put nvml/0/millijoules 0
put nvml/1/uuid GPU-1
put nvml/1/millijoules 0
cat >work <<END
echo 57000000 >$(counter 0)
echo 80000000 >$(counter 0:0)
echo 21000000 >$(counter 0:1)
echo 900000 >nvml/0/millijoules
echo 300000 >nvml/1/millijoules
END
CUDA_VISIBLE_DEVICES=1 expect_status 0 wattif run -- sh work
expect_text err "package-0, dram-0, gpu-1"
expect_energy 420 '.source == "measured" and .covers == ["package-0", "dram-0", "gpu-1"]'
expect_json '.metrics.energy_joules.shared == false'
expect_json '[.facts[].key] | contains(["cores", "kernel", "gpu_driver"])'

# The counters are now still, which is not 0 J.
expect_status 0 wattif run -- true
expect_status 0 wattif show last --json
expect_json '.metrics.energy_joules | .value == null and (.reason | contains("did not move"))'

# Each repetition has its own, and the job has half of the node.
put sys/devices/system/cpu/online 0-7
echo "echo \$((\$(cat $(counter 0)) + 5000000)) >$(counter 0)" >work
SLURM_JOB_CPUS_PER_NODE=4 expect_status 0 wattif run --repeat 3 -- sh work
expect_energy 5 .shared

# The program inherits none of the monitor's descriptors.
expect_status 0 wattif run -- ls -l /proc/self/fd/
! grep -E 'energy_uj|meminfo|/stat$' out || fail "the program has the monitor's files open"

# With no meter, Slurm's accounting has the steps.
rm -r sys nvml
# shellcheck disable=SC2016
put bin/srun '#!/bin/sh
echo "42.0|$(date +%s)|$(date +%s)|640" >rows'
put bin/sacct '#!/bin/sh
cat rows'
chmod +x bin/*
PATH=$PWD/bin:$PATH SLURM_JOB_ID=42 expect_status 0 wattif run -- srun program
expect_energy 640 '.covers == ["slurm"]'

# The monitor's own program ignores a terminal's signals, and leaves its piece when it is ended.
put_zone 0 package-0 0
cat >work <<END
import glob, os, signal, socket, subprocess
spool = os.environ["WATTIF_PROBE_SPOOL"]
program, = glob.glob("$BUILD/lib*/**/wattif-monitor", recursive=True)
ours, theirs = socket.socketpair()
monitor = subprocess.Popen([program, spool], stdin=theirs, stdout=subprocess.PIPE)
ours.recv(1)
for number in signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM:
    monitor.send_signal(number)
assert monitor.communicate()[0] == b"" and monitor.returncode == 0
assert glob.glob(spool + "/host-*.piece")
END
expect_status 0 wattif run -- python3 work
