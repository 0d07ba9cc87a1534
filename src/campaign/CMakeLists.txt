# SPDX-License-Identifier: BSD-3-Clause
wattif_room(campaign USES base record workload SOURCES
  diagnosis.c
  environment.c
  trace_folder.c
  traced_run.c
)
target_compile_definitions(wattif_campaign PRIVATE PROBE_FOLDER="${WATTIF_PROBE_FOLDER}")
