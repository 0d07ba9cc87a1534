# SPDX-License-Identifier: BSD-3-Clause
# The optional dependencies: a switch WATTIF_WITH_<NAME> for each, and the search for it.
#
#   WATTIF_HAVE_<NAME>          true if it is wanted and was found
#   WATTIF_FEATURES             those that are built in, as `wattif --version` names them
#   WATTIF_FEATURES_LEFT_OUT    the others
#   WATTIF_LOADED_LIBRARIES     what they load at run time, which no linker knows of

set(WATTIF_OPTIONAL AUTO CACHE STRING "The default of every WATTIF_WITH_ switch: AUTO, ON or OFF")
set_property(CACHE WATTIF_OPTIONAL PROPERTY STRINGS AUTO ON OFF)

# Declares the switch, and sets WATTIF_WANT_<NAME> to AUTO, ON or OFF.
function(wattif_switch name purpose)
  set(WATTIF_WITH_${name} "" CACHE STRING "${purpose}: AUTO, ON or OFF; empty for WATTIF_OPTIONAL")
  set_property(CACHE WATTIF_WITH_${name} PROPERTY STRINGS "" AUTO ON OFF)
  set(switch WATTIF_WITH_${name})
  if(${switch} STREQUAL "")
    set(switch WATTIF_OPTIONAL)
  endif()
  string(TOUPPER "${${switch}}" want)
  if(want MATCHES "^(ON|YES|TRUE|1)$")
    set(want ON)
  elseif(want MATCHES "^(OFF|NO|FALSE|0)$")
    set(want OFF)
  elseif(NOT want STREQUAL AUTO)
    message(FATAL_ERROR "${switch} is '${${switch}}'; set it to AUTO, ON or OFF")
  endif()
  set(WATTIF_WANT_${name} ${want} PARENT_SCOPE)
  set(WATTIF_PURPOSE_${name} "${purpose}" PARENT_SCOPE)
endfunction()

# Records the end of a search. `found` says what was found, and is empty if nothing was.
function(wattif_found name found remedy)
  set(have FALSE)
  if(NOT WATTIF_WANT_${name})
    set(outcome "no   switched off")
  elseif(found)
    set(have TRUE)
    set(outcome "yes  ${found}")
  elseif(WATTIF_WANT_${name} STREQUAL AUTO)
    set(outcome "no   ${WATTIF_PURPOSE_${name}}: ${remedy}")
  else()
    set(outcome "no   MISSING")
    message(SEND_ERROR "${name} is switched on but was not found: ${remedy}; "
                       "or do without it, with -DWATTIF_WITH_${name}=OFF")
  endif()
  string(SUBSTRING "WATTIF_WITH_${name}            " 0 24 column)
  message(STATUS "  ${column}${outcome}")
  set(WATTIF_HAVE_${name} ${have} PARENT_SCOPE)
endfunction()

# The file that a linked program would load: a development package's link may be absent at run
# time, and the file behind it changes with each update.
function(wattif_by_soname result library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
  file(REAL_PATH ${library} path)
  get_filename_component(folder ${path} DIRECTORY)
  if(headers MATCHES "SONAME +([^\n]+)")
    if(EXISTS ${folder}/${CMAKE_MATCH_1})
      set(path ${folder}/${CMAKE_MATCH_1})
    endif()
  endif()
  set(${result} ${path} PARENT_SCOPE)
endfunction()

# Older names.
if(DEFINED WATTIF_SCOTCH AND NOT WATTIF_SCOTCH STREQUAL AUTO)
  set(WATTIF_WITH_SCOTCH ${WATTIF_SCOTCH} CACHE STRING "" FORCE)
endif()
unset(WATTIF_SCOTCH CACHE)

wattif_switch(OPENMPI "For programs that use Open MPI")
wattif_switch(MPICH "For programs that use MPICH, Intel MPI or Cray MPI")
wattif_switch(PAPI "For PAPI's derived presets")
wattif_switch(LIBPFM "For a processor's native events")
wattif_switch(SCOTCH "For --placement optimise")
wattif_switch(STARPU "For libwattif-starpu")
wattif_switch(D3 "For wattif report")
wattif_switch(MICROHTTPD "For wattif report --serve")
wattif_switch(NVCC "For the CUDA example")
wattif_switch(OPENBLAS "For the StarPU example")

message(STATUS "Optional dependencies:")
set(WATTIF_LOADED_LIBRARIES "")

set(WATTIF_MPIS "")
if(WATTIF_WANT_OPENMPI)
  wattif_find_mpi(openmpi OPEN_MPI)
endif()
wattif_found(OPENMPI "${WATTIF_MPICC_openmpi}"
             "put its mpicc on the PATH (Debian: libopenmpi-dev), or set WATTIF_MPICC_openmpi")
if(WATTIF_WANT_MPICH)
  wattif_find_mpi(mpich MPICH)
endif()
wattif_found(MPICH "${WATTIF_MPICC_mpich}"
             "put its mpicc on the PATH (Debian: libmpich-dev), or set WATTIF_MPICC_mpich")

# Only their headers are needed to build; the libraries are loaded when an event calls for them.
if(WATTIF_WANT_PAPI)
  find_path(PAPI_INCLUDE_DIR papi.h HINTS ENV PAPI_DIR ENV PAPI_ROOT PATH_SUFFIXES include)
  find_library(PAPI_LIBRARY papi HINTS ${PAPI_INCLUDE_DIR}/../lib)
endif()
wattif_found(PAPI "${PAPI_INCLUDE_DIR}" "install PAPI (Debian: libpapi-dev), or set PAPI_DIR")
if(WATTIF_WANT_LIBPFM)
  find_path(LIBPFM_INCLUDE_DIR perfmon/pfmlib_perf_event.h HINTS ${PAPI_INCLUDE_DIR})
  find_library(LIBPFM_LIBRARY pfm HINTS ${LIBPFM_INCLUDE_DIR}/../lib)
endif()
wattif_found(LIBPFM "${LIBPFM_INCLUDE_DIR}" "install libpfm 4 (Debian: libpfm4-dev)")
foreach(name PAPI LIBPFM)
  if(WATTIF_HAVE_${name} AND ${name}_LIBRARY)
    wattif_by_soname(library ${${name}_LIBRARY})
    list(APPEND WATTIF_LOADED_LIBRARIES ${library})
  endif()
endforeach()

if(WATTIF_WANT_SCOTCH)
  find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch)
  find_library(SCOTCH_LIBRARY libscotch.so)
  find_library(SCOTCH_ERROR_LIBRARY libscotcherr.so)
  if(SCOTCH_INCLUDE_DIR AND SCOTCH_LIBRARY AND SCOTCH_ERROR_LIBRARY)
    # Contexts came with version 7.
    file(STRINGS ${SCOTCH_INCLUDE_DIR}/scotch.h has_contexts REGEX SCOTCH_contextBindGraph)
  endif()
  if(has_contexts)
    wattif_by_soname(WATTIF_SCOTCH_FILE ${SCOTCH_LIBRARY})
    wattif_by_soname(WATTIF_SCOTCH_ERROR_FILE ${SCOTCH_ERROR_LIBRARY})
    list(APPEND WATTIF_LOADED_LIBRARIES ${WATTIF_SCOTCH_FILE})
  endif()
endif()
wattif_found(SCOTCH "${WATTIF_SCOTCH_FILE}"
             "install Scotch 7 as shared libraries (Debian: libscotch-dev)")

if(WATTIF_WANT_STARPU)
  set(WATTIF_STARPU_MODULE starpu-1.3)
  pkg_check_modules(STARPU QUIET IMPORTED_TARGET ${WATTIF_STARPU_MODULE})
endif()
wattif_found(STARPU "${STARPU_VERSION}" "install StarPU 1.3 (Debian: libstarpu-dev)")

if(WATTIF_WANT_D3)
  # A source tarball brings its own.
  find_file(WATTIF_D3 d3.min.js PATHS ${PROJECT_SOURCE_DIR}/vendor/d3/dist /usr/share/nodejs/d3/dist
            NO_DEFAULT_PATH DOC "D3 5 or later, for wattif report")
  get_filename_component(d3_folder "${WATTIF_D3}" DIRECTORY)
  find_file(WATTIF_D3_LICENCE NAMES LICENSE copyright PATHS ${d3_folder}/.. /usr/share/doc/node-d3
            NO_DEFAULT_PATH DOC "The licence of that D3")
  if(EXISTS "${WATTIF_D3}" AND EXISTS "${WATTIF_D3_LICENCE}")
    set(usable_d3 ${WATTIF_D3})
  endif()
endif()
wattif_found(D3 "${usable_d3}"
             "install D3 (Debian: node-d3), or set WATTIF_D3 and WATTIF_D3_LICENCE to its files")

if(WATTIF_WANT_MICROHTTPD)
  pkg_check_modules(MICROHTTPD QUIET libmicrohttpd>=0.9.53)
  if(MICROHTTPD_FOUND)
    set(WATTIF_MICROHTTPD_FILE ${MICROHTTPD_LIBDIR}/libmicrohttpd.so.12)
    list(APPEND WATTIF_LOADED_LIBRARIES ${WATTIF_MICROHTTPD_FILE})
  endif()
endif()
wattif_found(MICROHTTPD "${WATTIF_MICROHTTPD_FILE}"
             "install GNU libmicrohttpd (Debian: libmicrohttpd-dev)")

if(WATTIF_WANT_NVCC)
  find_program(WATTIF_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
               PATH_SUFFIXES bin DOC "Builds the CUDA example")
endif()
wattif_found(NVCC "${WATTIF_NVCC}" "install the CUDA toolkit, or set WATTIF_NVCC")

if(WATTIF_WANT_OPENBLAS)
  pkg_check_modules(OPENBLAS QUIET IMPORTED_TARGET openblas)
endif()
wattif_found(OPENBLAS "${OPENBLAS_VERSION}" "install OpenBLAS (Debian: libopenblas-dev)")

# The last two build examples, and change nothing that is installed.
set(WATTIF_FEATURES "")
set(WATTIF_FEATURES_LEFT_OUT "")
foreach(name OPENMPI MPICH PAPI LIBPFM SCOTCH STARPU D3 MICROHTTPD)
  string(TOLOWER ${name} word)
  if(WATTIF_HAVE_${name})
    list(APPEND WATTIF_FEATURES ${word})
  else()
    list(APPEND WATTIF_FEATURES_LEFT_OUT ${word})
  endif()
endforeach()
