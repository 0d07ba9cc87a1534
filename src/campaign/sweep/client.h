// SPDX-License-Identifier: BSD-3-Clause
// Asking one of Slurm's commands.
#ifndef WATTIF_CAMPAIGN_SWEEP_CLIENT_H
#define WATTIF_CAMPAIGN_SWEEP_CLIENT_H

#include "base/error.h"

// Runs it without a shell, and gives its output, which the caller frees. If it fails, the error is
// what it said: WATTIF_ESYSTEM, or WATTIF_EUNAVAILABLE if it could not be run.
wattif_status client_ask(const char *const *argv, char **output, wattif_error *err);

#endif
