// SPDX-License-Identifier: BSD-3-Clause
// Finding the MPI library that a process has loaded, and the probe that fits it.
#ifndef WATTIF_PROBE_LOADER_H
#define WATTIF_PROBE_LOADER_H

#include <stdbool.h>

#include "base/files.h"
#include "probe/calls.h"

// A handle of the MPI library, however it was loaded, or NULL.
void *loader_find_mpi(void);

// What the name would mean without us, or NULL. `mpi` may be NULL.
any_function loader_function(void *mpi, const char *prefix, const char *name);
bool loader_same_library(any_function one, any_function other);

// The path of a file in the preloaded library's folder.
struct path loader_own_file(const char *name);

// The first line of what the MPI library says it is, once a probe is attached.
const char *loader_mpi_version(void);

// Fills in the wrappers, or leaves in the spool the reason why not.
void loader_attach_probe(void *mpi, struct handover *handover);

#endif
