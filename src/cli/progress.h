// SPDX-License-Identifier: BSD-3-Clause
// A line on a terminal that shows how far long work has come.
#ifndef WATTIF_CLI_PROGRESS_H
#define WATTIF_CLI_PROGRESS_H

#include <stdbool.h>

#include "base/error.h"

struct progress {
    bool is_wanted;
    bool is_shown;
    double next_s; // when to draw again
};

// Nothing is drawn for the first second, or if stderr is no terminal.
struct progress progress_start(void);
void progress_show(struct progress *progress, double share, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Erases the line.
void progress_end(struct progress *progress);

// For work that redrawing would disturb: says on a terminal how long it will take, if that is long.
void progress_foretell(const char *what, double seconds);

// A callback for reading a trace; its context is a struct progress.
void progress_of_reading(void *progress, double share);

#endif
