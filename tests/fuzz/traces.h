// SPDX-License-Identifier: BSD-3-Clause
// Traces for the harnesses.
#ifndef WATTIF_TESTS_FUZZ_TRACES_H
#define WATTIF_TESTS_FUZZ_TRACES_H

#include "fuzz/harness.h"

struct job_edits;

// Summarises, loads and replays it. `edits` may be NULL.
wattif_status replay_trace(const char *path, const struct job_edits *edits, wattif_error *err);

// These unpack the input into a folder, and return its name.
const char *save_otf2(struct input input);
const char *save_bigsim(struct input input);

#endif
