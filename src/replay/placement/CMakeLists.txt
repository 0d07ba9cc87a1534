# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_replay PRIVATE
  blocks.c
  orders.c
  rule.c
  seating.c
)
