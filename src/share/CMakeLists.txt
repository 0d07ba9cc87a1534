# SPDX-License-Identifier: BSD-3-Clause
wattif_room(share GUEST USES base record LINKS Threads::Threads SOURCES
  choice.c
  contexts.c
  decision.c
  hypervisor.c
  log.c
  plan.c
  policies.c
  reports.c
  snapshot.c
  speeds.c
  thread.c
  workers.c
)
wattif_kinds(share policies)
add_subdirectory(simulator)

add_subdirectory(cores)
add_subdirectory(teams)
add_subdirectory(starpu)
