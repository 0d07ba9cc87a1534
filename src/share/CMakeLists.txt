# SPDX-License-Identifier: BSD-3-Clause
wattif_room(share GUEST USES base record LINKS Threads::Threads SOURCES
  policies.c
  speeds.c
)
