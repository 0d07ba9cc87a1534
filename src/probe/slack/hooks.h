// SPDX-License-Identifier: BSD-3-Clause
// Has the MPI library's own loop say, after each poll, whether anything moved.
#ifndef WATTIF_PROBE_SLACK_HOOKS_H
#define WATTIF_PROBE_SLACK_HOOKS_H

#include <stdbool.h>

#include "probe/calls.h"

// Once MPI is up. Gives NULL, or the reason why it cannot.
const char *hooks_install(const any_function *real, bool is_concurrent);

#endif
