# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_share PRIVATE
  bound.c
  engine.c
  split.c
)
