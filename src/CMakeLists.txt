# SPDX-License-Identifier: BSD-3-Clause
if(WATTIF_COVERAGE)
  add_compile_options(--coverage)
endif()

# A room may use only the rooms before it.
foreach(room base record sense energy share probe store noise workload network replay api analyse
             campaign report bench cli)
  add_subdirectory(${room})
endforeach()
