# SPDX-License-Identifier: BSD-3-Clause
# The demo's program, built with the first MPI found, and a note of that MPI's launcher.
if(WATTIF_MPIS)
  list(GET WATTIF_MPIS 0 abi)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  wattif_mpi_executable(heat ${abi} heat.c)
  target_link_libraries(heat PRIVATE wattif::wattif)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/launcher "${WATTIF_MPIRUN_${abi}}\n")
endif()

add_subdirectory(profilers)

add_executable(share_pool share_pool.c)
target_link_libraries(share_pool PRIVATE wattif::wattif Threads::Threads)
target_compile_options(share_pool PRIVATE -fno-sanitize=address)
target_link_options(share_pool PRIVATE -fno-sanitize=address)
set_target_properties(share_pool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(example_policy MODULE policy.c)
target_include_directories(example_policy PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(example_policy PRIVATE -fno-sanitize=all)
target_link_options(example_policy PRIVATE -fno-sanitize=all)
add_subdirectory(starpu)
