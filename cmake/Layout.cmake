# SPDX-License-Identifier: BSD-3-Clause
# The folders of an installation, and how its parts find each other wherever it is moved.
include(GNUInstallDirs)

# Packagers often give these in full.
foreach(folder BINDIR LIBDIR INCLUDEDIR DATADIR DOCDIR MANDIR)
  cmake_path(IS_PREFIX CMAKE_INSTALL_PREFIX "${CMAKE_INSTALL_${folder}}" NORMALIZE is_inside)
  if(is_inside)
    file(RELATIVE_PATH CMAKE_INSTALL_${folder} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_${folder}})
  endif()
endforeach()

# Where the libraries that enter a user's process lie, seen from the executable. The build tree has
# the same shape.
file(RELATIVE_PATH WATTIF_PROBE_FOLDER ${CMAKE_INSTALL_FULL_BINDIR}
                                       ${CMAKE_INSTALL_FULL_LIBDIR}/wattif)

# A dependency outside the system's folders is then found without its module being loaded.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
