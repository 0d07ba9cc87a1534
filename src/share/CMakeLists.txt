# SPDX-License-Identifier: BSD-3-Clause
wattif_room(share GUEST USES base record LINKS Threads::Threads SOURCES
  choice.c
  contexts.c
  decision.c
  hypervisor.c
  log.c
  plan.c
  policies.c
  policies/app_driven.c
  policies/deadline.c
  policies/feft.c
  policies/gflops_rate.c
  policies/idle.c
  policies/ispeed.c
  policies/ispeed_lp.c
  policies/leavers.c
  policies/makespan.c
  policies/roster.c
  policies/teft.c
  policies/throughput.c
  policies/energy.c
  policies/finish.c
  policies/finish_balance.c
  policies/finish_curve.c
  policies/finish_plan.c
  reports.c
  snapshot.c
  speeds.c
  thread.c
  workers.c
)
add_subdirectory(simulator)

add_subdirectory(cores)
add_subdirectory(teams)
add_subdirectory(starpu)
