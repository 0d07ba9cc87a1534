# SPDX-License-Identifier: BSD-3-Clause
cmake_minimum_required(VERSION 3.20)
project(wattif VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Measure a parallel program and predict it on another machine")

option(WATTIF_WERROR "Treat compiler warnings as errors" OFF)
option(WATTIF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WATTIF_COVERAGE "Count the lines that run" OFF)
option(WATTIF_TESTS "Build the tests and benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Kind of build" FORCE)
endif()

include(cmake/Layout.cmake)
include(cmake/Compiler.cmake)
include(cmake/Rooms.cmake)
include(cmake/Mpi.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(OTF2 REQUIRED IMPORTED_TARGET otf2>=3.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.26)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.0)
find_package(Threads REQUIRED)
include(cmake/Features.cmake)

configure_file(include/wattif/version.h.in include/wattif/version.h)

if(WATTIF_COVERAGE)
  add_link_options(--coverage LINKER:--exclude-libs,libgcov.a)
endif()
add_subdirectory(src)
add_subdirectory(examples)
include(cmake/Install.cmake)

if(WATTIF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
