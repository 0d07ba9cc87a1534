# SPDX-License-Identifier: BSD-3-Clause
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(matrix_product matrix_product.c)
target_link_libraries(matrix_product PRIVATE wattif::wattif)
target_compile_options(matrix_product PRIVATE -fno-sanitize=all)
target_link_options(matrix_product PRIVATE -fno-sanitize=all)

# nvcc is called directly, since enabling the language takes seconds.
if(WATTIF_HAVE_NVCC)
  # It often refuses the host's compiler, which must not stop a build that did not ask for it.
  if(WATTIF_WANT_NVCC STREQUAL AUTO)
    set(or_go_on || ${CMAKE_COMMAND} -E echo "nvcc failed, so the CUDA example is left out")
  endif()
  set(WATTIF_NVCC_FLAGS -arch=all-major CACHE STRING "The GPUs to build the CUDA example for")
  separate_arguments(flags UNIX_COMMAND "${WATTIF_NVCC_FLAGS}")
  # In a file, because the dollar sign would not survive nvcc's own shell.
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/rpath.txt "-rpath=$ORIGIN/../../${CMAKE_INSTALL_LIBDIR}")
  add_custom_command(OUTPUT cuda_product VERBATIM
    DEPENDS cuda_product.cu ${PROJECT_SOURCE_DIR}/include/wattif/regions.h
    COMMAND ${WATTIF_NVCC} -O2 ${flags} -I${PROJECT_SOURCE_DIR}/include -o cuda_product
            ${CMAKE_CURRENT_SOURCE_DIR}/cuda_product.cu
            -L${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR} -lwattif
            -Xlinker @rpath.txt ${or_go_on})
  add_custom_target(cuda_example ALL DEPENDS cuda_product)
  add_dependencies(cuda_example wattif_library)
endif()
