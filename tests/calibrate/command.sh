# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# calibrate refuses what cannot work, and then leaves an earlier file as it was.
# shellcheck source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"

echo precious >m.yaml
expect_refusal "needs a file and a launcher" wattif calibrate --output m.yaml
expect_refusal "needs a file and a launcher" wattif calibrate -- mpirun
expect_refusal "cannot write 'no/m.yaml'" wattif calibrate --output no/m.yaml -- touch started
expect_refusal "not a plain file" wattif calibrate --output . -- touch started
expect_refusal "cannot run 'no-launcher'" wattif calibrate --output m.yaml -- no-launcher
expect_refusal "at least two ranks" wattif calibrate --output m.yaml -- true
expect_status 1 wattif calibrate --output m.yaml -- false
expect_text err "nothing was written"
expect_equal "the files" "$(ls -A) $(cat m.yaml)" $'err\nm.yaml\nout precious'

for curve in 1KiB '2KiB=1 1KiB=1' 1KiB=0 1KiB=fast 0=1; do
  expect_refusal link.efficiency wattif replay halo2d:ranks=4 --machine torus --set "link.efficiency=$curve"
done
