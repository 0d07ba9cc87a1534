// SPDX-License-Identifier: BSD-3-Clause
// A process that gives a program its whole allocation back if its wattif is killed.
#ifndef WATTIF_CORES_RESCUER_H
#define WATTIF_CORES_RESCUER_H

#include "cores/family.h"

// Zeroed, there is none.
struct rescuer {
    pid_t pid;
    int line;
    struct roll *roll; // in memory that both see
};

wattif_status rescuer_post(struct rescuer *rescuer, const struct cpus *allocation,
                           wattif_error *err);
// Tells it whom to free, along with their descendants.
void rescuer_brief(const struct rescuer *rescuer, const struct family *family);
void rescuer_dismiss(struct rescuer *rescuer);

#endif
