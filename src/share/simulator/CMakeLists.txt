# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_share PRIVATE
  bound.c
  engine.c
  split.c
)

# The simulator brings the policies into the executable, where cores/ has a function of this name.
target_compile_definitions(wattif_share PRIVATE roster_read=policy_roster_read)
