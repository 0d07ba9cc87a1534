# SPDX-License-Identifier: BSD-3-Clause
# libwattif-starpu, which is apart so that libwattif does not depend on StarPU.
if(NOT WATTIF_HAVE_STARPU)
  return()
endif()

add_library(wattif_starpu SHARED adapter.c queue.c)
add_library(wattif::starpu ALIAS wattif_starpu)
target_link_libraries(wattif_starpu PUBLIC wattif::wattif $<BUILD_INTERFACE:PkgConfig::STARPU>
                      $<BUILD_INTERFACE:Threads::Threads>
                      INTERFACE $<INSTALL_INTERFACE:PkgConfig::wattif_starpu>)
# Our programs that link it are not built with AddressSanitizer either: StarPU leaks.
target_compile_options(wattif_starpu PUBLIC $<BUILD_INTERFACE:-fno-sanitize=address>)
target_link_options(wattif_starpu PUBLIC $<BUILD_INTERFACE:-fno-sanitize=address>
                                  PRIVATE LINKER:--no-undefined)
set_target_properties(wattif_starpu PROPERTIES
  OUTPUT_NAME wattif-starpu EXPORT_NAME starpu VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set_property(TARGET wattif_starpu APPEND PROPERTY INSTALL_RPATH $ORIGIN)
install(TARGETS wattif_starpu EXPORT wattif-starpu-targets)
