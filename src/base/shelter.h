// SPDX-License-Identifier: BSD-3-Clause
// Work in a child process, for libraries that crash when memory runs out: a finished run must not
// be lost with them.
#ifndef WATTIF_BASE_SHELTER_H
#define WATTIF_BASE_SHELTER_H

#include <stdbool.h>
#include <stddef.h>

struct shelter {
    void *state;
    size_t bytes;
    void (*work)(void *state);  // in the child
    void (*watch)(void *state); // here, at once and then every few milliseconds; may be NULL
};

// Both functions get one shared copy of the state, which is copied back. The work must note in it
// that it has ended. False, with errno set, if it could not be started.
bool shelter_run(struct shelter shelter);

#endif
