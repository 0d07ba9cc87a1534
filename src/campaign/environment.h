// SPDX-License-Identifier: BSD-3-Clause
// The variables that bring the probe into every process of a run, on every host.
#ifndef WATTIF_CAMPAIGN_ENVIRONMENT_H
#define WATTIF_CAMPAIGN_ENVIRONMENT_H

#include "base/error.h"
#include "base/files.h"

struct environment {
    struct path probe_folder;
    struct path spool;     // absolute
    char *const *launcher; // the command, if it may start processes on other hosts
};

// Finds the preloaded library from the running executable.
wattif_status environment_find_probe(struct environment *environment, wattif_error *err);

// Sees to it that the launcher passes a variable, which is set, to other hosts.
bool environment_forward(const struct environment *environment, const char *variable);

// Puts a library of the probe's folder first in LD_PRELOAD. False, with errno, if it cannot.
bool environment_preload(const struct environment *environment, const char *library);

// Changes this process's environment. False, with errno, if it cannot.
bool environment_apply(const struct environment *environment);

#endif
