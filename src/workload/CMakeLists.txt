# SPDX-License-Identifier: BSD-3-Clause
wattif_room(workload SHARED USES base LINKS PkgConfig::OTF2 SOURCES
  bigsim/format.c
  bigsim/reader.c
  edits.c
  otf2/archive.c
  otf2/callbacks.c
  otf2/calls.c
  otf2/collectives.c
  otf2/collectives_serve.c
  otf2/computing.c
  otf2/definitions.c
  otf2/ending.c
  otf2/errors.c
  otf2/events.c
  otf2/framing.c
  otf2/listener.c
  otf2/predicted.c
  otf2/raw_definitions.c
  otf2/reader.c
  otf2/regions.c
  otf2/requests.c
  otf2/sizes.c
  otf2/stored.c
  otf2/threads.c
  otf2/translator.c
  otf2/verdict.c
  task_graph.c
  work_clock.c
  trace.c
  tracer_config.c
)
include(otf2/writer.cmake)
add_subdirectory(collectives)
wattif_kinds(workload patterns)
