# SPDX-License-Identifier: BSD-3-Clause
# Finds one MPI of each ABI by asking its compiler wrapper; FindMPI allows only one in a build tree.
#
#   WATTIF_MPIS            the ABIs found, of openmpi and mpich
#   WATTIF_MPICC_<abi>     the wrapper; set it to choose another, or to OFF to leave the ABI out
#   WATTIF_MPIRUN_<abi>    the launcher beside it
#   wattif_<abi>_headers   a target for mpi.h alone
#   wattif_find_mpi(ABI MACRO), which Features.cmake calls, sets those
#   wattif_mpi_executable(NAME ABI source...)

# Sets `result` if the mpi.h that `wrapper` uses defines `macro`.
function(wattif_mpi_defines result wrapper macro)
  set(source ${PROJECT_BINARY_DIR}/CMakeFiles/which_mpi.c)
  file(WRITE ${source} "#include <mpi.h>\n")
  execute_process(COMMAND ${wrapper} -E -dM ${source} OUTPUT_VARIABLE macros ERROR_QUIET)
  string(REGEX MATCH "#define ${macro} " found "${macros}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(wattif_find_mpi abi macro)
  set(chosen ${WATTIF_MPICC_${abi}})
  if(DEFINED WATTIF_MPICC_${abi})
    set(candidates ${chosen})
  else()
    # The MPI that the user has loaded comes before the distribution's.
    set(candidates $ENV{MPICC} mpicc mpicc.${abi})
  endif()
  foreach(candidate IN LISTS candidates)
    unset(wrapper)
    find_program(wrapper_${abi}_${candidate} ${candidate})
    set(path ${wrapper_${abi}_${candidate}})
    unset(wrapper_${abi}_${candidate} CACHE)
    if(candidate AND path)
      wattif_mpi_defines(matches ${path} ${macro})
      if(matches)
        set(wrapper ${path})
        break()
      endif()
    endif()
  endforeach()
  if(NOT wrapper)
    if(chosen)
      message(FATAL_ERROR "WATTIF_MPICC_${abi}=${chosen} is not a working mpicc of that ABI")
    endif()
    return()
  endif()

  execute_process(COMMAND ${wrapper} -show OUTPUT_VARIABLE shown)
  separate_arguments(shown UNIX_COMMAND "${shown}")
  set(folders ${shown})
  list(FILTER folders INCLUDE REGEX "^-I")
  list(TRANSFORM folders REPLACE "^-I" "")
  list(FILTER shown INCLUDE REGEX "^-(L|l|Wl,|pthread)")
  list(JOIN shown " " link_flags)

  add_library(wattif_${abi}_headers INTERFACE)
  target_include_directories(wattif_${abi}_headers SYSTEM INTERFACE ${folders})
  string(REGEX REPLACE "mpicc([^/]*)$" "mpirun\\1" launcher ${wrapper})
  set(WATTIF_MPIS ${WATTIF_MPIS} ${abi} PARENT_SCOPE)
  set(WATTIF_MPICC_${abi} ${wrapper} PARENT_SCOPE)
  set(WATTIF_MPIRUN_${abi} ${launcher} PARENT_SCOPE)
  set(WATTIF_MPI_LINK_${abi} "${link_flags}" PARENT_SCOPE)
endfunction()

# Such a program stands for a user's, so it is not sanitized: MPI libraries leak.
function(wattif_mpi_executable name abi)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE wattif_${abi}_headers "${WATTIF_MPI_LINK_${abi}}")
  # GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
  target_compile_options(${name} PRIVATE -fno-sanitize=all -Wno-unknown-warning-option
                                         -Wno-stringop-overflow)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endfunction()

# Builds and installs wattif-NAME-ABI among the probes, for each ABI: what wattif executes to do
# its work under MPI.
function(wattif_mpi_helper name)
  cmake_parse_arguments(helper "" "" "SOURCES;LINKS" ${ARGN})
  foreach(abi IN LISTS WATTIF_MPIS)
    set(target wattif-${name}-${abi})
    wattif_mpi_executable(${target} ${abi} ${helper_SOURCES})
    target_link_libraries(${target} PRIVATE ${helper_LINKS})
    set_target_properties(${target} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${WATTIF_PROBE_FOLDER})
    add_dependencies(wattif_guests ${target})
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/wattif)
  endforeach()
endfunction()
