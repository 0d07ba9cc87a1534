// SPDX-License-Identifier: BSD-3-Clause
// A process that replays a journal if its writer is killed.
#ifndef WATTIF_ENERGY_GUARDIAN_H
#define WATTIF_ENERGY_GUARDIAN_H

#include <sys/types.h>

#include "energy/journal.h"

struct guardian {
    pid_t pid;
    int line;
};

// On return it has a session of its own, and only a SIGKILL sent to itself ends it.
wattif_status guardian_post(struct guardian *guardian, const struct journal *journal,
                            const char *sysfs, wattif_error *err);
void guardian_dismiss(struct guardian *guardian);

// A driver's library may not work after a fork, so when its time comes the guardian becomes
// `wattif-monitor GUARDIAN_FLAG SYSFS NAME MACHINE`, whose main passes on those three words.
#define GUARDIAN_FLAG "--put-back"
int guardian_act(char *const *words);

#endif
