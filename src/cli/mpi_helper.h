// SPDX-License-Identifier: BSD-3-Clause
// Finding the programs that do wattif's work under MPI, which wattif itself does not link.
#ifndef WATTIF_CLI_MPI_HELPER_H
#define WATTIF_CLI_MPI_HELPER_H

#include "base/error.h"
#include "base/files.h"

// Gives wattif-NAME-ABI in the probes' folder, for the launcher's MPI; without a launcher, for any.
wattif_status mpi_helper_find(const char *name, struct path *path, wattif_error *err);

#endif
