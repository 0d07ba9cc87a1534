# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# A full disk, under the spool or under the archive, harms neither the program nor an earlier trace.
if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
  if ! unshare --mount --map-root-user mount -t tmpfs none /mnt 2>/dev/null; then
    echo "skipped: a small disk cannot be mounted here"
    exit 77
  fi
  HAS_OWN_MOUNTS=1 exec unshare --mount --map-root-user bash "$0" "$@"
fi
# shellcheck source=../probe/tracing.sh
source "$SOURCE/tests/probe/tracing.sh"

exchange=$(program exchange)
mount -t tmpfs -o size=1m none /mnt

WATTIF_SPOOL=/mnt expect_status 0 wattif run --trace trace -- "$exchange" 200000
expect_text out finished
expect_text err "incomplete: rank 0 stopped recording: cannot write to the spool: No space left"
expect_clean trace

expect_status 0 wattif run --trace /mnt/trace -- "$exchange" 2
# The OTF2 library writes small files when it closes them, and large ones on the way.
for rounds in 30000 200000; do
  WATTIF_SPOOL=$PWD expect_status 125 wattif run --trace /mnt/trace -- "$exchange" $rounds
  expect_text out finished
  expect_text err "cannot write the trace in '/mnt/trace': No space left"
  expect_equal "the earlier trace's sends" "$(count_events /mnt/trace MPI_SEND)" 2
  expect_equal "what is left over" "$(find /mnt . -name '.wattif-*')" ""
done
