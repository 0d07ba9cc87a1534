#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# wattif import, on .cubex profiles.
# shellcheck source-path=SCRIPTDIR source=../support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command jq
need_shared noise/data

kripke=$SHARED/noise/data/kripke.cubex
gzip -c "$kripke" >same.cubex.gz
expect_status 0 wattif import "$kripke" same.cubex.gz "$SHARED/noise/data/all_types.cubex" --json
expect_json '. == {imported: 2, already_there: 1}'
expect_status 0 wattif show PARALLEL --json
expect_json '.metrics.PAPI_TOT_INS.value == 43981966152'
expect_json '[.values[] | select(.rank == 4 and (.part | endswith("/Sweep"))) | {(.name): .value}] |
  add | .visits == 1000 and .PAPI_TOT_INS == 822796885 and
  (.self_seconds - 2.298451108125 | fabs < 1e-9)'

head -c 50000 "$kripke" >short.cubex
expect_refusal "short.cubex: it is cut short" wattif import short.cubex
# A stream that unpacks to more than it says.
{ head -c 20000000 /dev/zero | gzip | head -c -4 && printf '\0\1\0\0'; } >bomb.cubex
expect_refusal "gzip stream is damaged" wattif import bomb.cubex
