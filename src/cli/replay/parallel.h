// SPDX-License-Identifier: BSD-3-Clause
// Running a command as one of several processes under mpirun or srun.
#ifndef WATTIF_CLI_REPLAY_PARALLEL_H
#define WATTIF_CLI_REPLAY_PARALLEL_H

#include "base/team.h"

// Outside a launcher this gives no team. Inside one, only the first process keeps its stdout and
// stderr. If the work cannot be divided, or this build has no plugin for the launcher's MPI, the
// first process gets no team and the others exit.
wattif_status parallel_begin(bool can_divide, struct team **out, wattif_error *err);

// Whether this process is the one that writes files.
bool parallel_is_first(void);

// Call last, after all output. Returns `exit_status`.
int parallel_end(int exit_status);

#endif
