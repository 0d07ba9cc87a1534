# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_workload PRIVATE
  otf2/write_archive.c
  otf2/write_clock.c
  otf2/write_definitions.c
  otf2/write_events.c
  otf2/write_rank.c
  otf2/write_visits.c
  otf2/write_work.c
)
target_link_libraries(wattif_workload PUBLIC wattif_record)
