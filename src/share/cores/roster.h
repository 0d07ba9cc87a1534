// SPDX-License-Identifier: BSD-3-Clause
// The table of one user's programs that share this host's CPUs.
#ifndef WATTIF_CORES_ROSTER_H
#define WATTIF_CORES_ROSTER_H

// It is a private file beside the knobs' journals, with a seat for each program. A seat is taken
// while a process has a lock on it, so the kernel frees it however that ends, and no process id is
// ever believed. Each writes only its own seat and nobody waits, so one that is stopped or killed
// halfway holds up no other.

#include "base/array.h"
#include "base/error.h"
#include "cores/split.h"

enum { ROSTER_MOST_SEATS = 1024 };

struct seat {
    char name[64];
    char policy[16];
    int32_t wattif_pid; // as the kernel tells the reader; 0 from another namespace
    int32_t program_pid;
    double joined_seconds; // on the monotonic clock
    double due_seconds;    // if it has not written again by then, it is stopped
    double load;           // NAN before the first look
    bool resizes_teams;
    struct claim claim;
    struct grant grant;
    uint64_t checksum;
};

// A process has one at most, since closing any would drop its lock.
struct roster {
    int file;
    int own_index;            // or -1
    ARRAY(struct seat) seats; // of the others, oldest first
};

// Both leave it fit for roster_close. To visit is to read without a seat, and makes no file.
wattif_status roster_join(struct roster *roster, const struct seat *own, wattif_error *err);
wattif_status roster_visit(struct roster *roster, wattif_error *err);
// Gives up the seat, and wakes the others.
void roster_close(struct roster *roster);

// False, with errno, if they fail. The seats are then as they were.
bool roster_refresh(struct roster *roster);
bool roster_write(const struct roster *roster, const struct seat *own);

// Makes the others look at the table now.
void roster_wake(const struct roster *roster);

#endif
