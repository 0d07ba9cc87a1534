# SPDX-License-Identifier: BSD-3-Clause
set(sources
  ../pilot.c
  ../pilot_log.c
  ../pilot_senses.c
  ../pilot_waits.c
  ../slack.c
  adaptive.c
  evidence.c
  policies.c
  rules.c
  side.c
  slack.c
)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
target_sources(wattif_energy PRIVATE ${sources})
