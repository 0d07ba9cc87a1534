# SPDX-License-Identifier: BSD-3-Clause
# What is installed beside the targets: the CMake package, pkg-config's files, the module file and
# the manual. Each finds the prefix from its own place, so that an installation can be moved.
include(CMakePackageConfigHelpers)

set(made ${PROJECT_BINARY_DIR}/packaging)
set(templates ${PROJECT_SOURCE_DIR}/packaging)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wattif)
configure_file(${templates}/wattif-config.cmake.in ${made}/wattif-config.cmake @ONLY)
# Later releases only add to the interface.
write_basic_package_version_file(${made}/wattif-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${made}/wattif-config.cmake ${made}/wattif-config-version.cmake
        DESTINATION ${package_folder})
install(EXPORT wattif-targets NAMESPACE wattif:: DESTINATION ${package_folder})

foreach(folder BINDIR LIBDIR INCLUDEDIR)
  file(RELATIVE_PATH prefix_to_${folder} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${folder}})
endforeach()

function(wattif_install_relocatable template folder name)
  set(absolute ${folder})
  cmake_path(ABSOLUTE_PATH absolute BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH up_to_prefix ${absolute} ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" up_to_prefix ${up_to_prefix})
  configure_file(${templates}/${template}.in ${made}/${template} @ONLY)
  install(FILES ${made}/${template} DESTINATION ${folder} RENAME ${name})
endfunction()

wattif_install_relocatable(wattif.pc ${CMAKE_INSTALL_LIBDIR}/pkgconfig wattif.pc)
wattif_install_relocatable(modulefile ${CMAKE_INSTALL_DATADIR}/modulefiles/wattif
                           ${PROJECT_VERSION})
if(WATTIF_HAVE_STARPU)
  install(EXPORT wattif-starpu-targets NAMESPACE wattif:: DESTINATION ${package_folder})
  wattif_install_relocatable(wattif-starpu.pc ${CMAKE_INSTALL_LIBDIR}/pkgconfig wattif-starpu.pc)
endif()

# In the source's own layout, so that the links between them hold.
install(FILES README.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS
        PATTERN CMakeLists.txt EXCLUDE PATTERN demo.sh EXCLUDE)
if(WATTIF_HAVE_D3)
  file(REAL_PATH ${WATTIF_D3_LICENCE} d3_licence)
  install(FILES ${d3_licence} TYPE DOC RENAME LICENSE.d3)
endif()

configure_file(${templates}/facts.sh.in ${made}/facts.sh @ONLY)
