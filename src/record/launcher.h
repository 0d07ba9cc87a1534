// SPDX-License-Identifier: BSD-3-Clause
// What an MPI launcher tells a process about its place, without any call to MPI.
#ifndef WATTIF_RECORD_LAUNCHER_H
#define WATTIF_RECORD_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

struct launcher_place {
    uint64_t job; // the same for all processes of one launch; 0 if unknown
    uint32_t rank;
    uint32_t size; // 1 outside a launcher
};

struct launcher_place launcher_place(void);

// The ABI of the launcher's MPI, "openmpi" or "mpich", unless WATTIF_MPI names one.
const char *launcher_mpi(void);

// The mpirun that wattif was built with for that ABI, or "".
const char *launcher_built_with(const char *abi);

// Whether that mpirun is here. A package is built for both ABIs, and a host may have only one.
bool launcher_is_installed(const char *abi);

#endif
