// SPDX-License-Identifier: BSD-3-Clause
// What the commands that make runs share: the flags that label a run, and keeping it.
#ifndef WATTIF_CLI_LABELS_H
#define WATTIF_CLI_LABELS_H

#include "cli/command.h"
#include "record/run.h"

// Three rows of a table of flags, from index `first`.
#define LABEL_FLAGS(first) \
    [first] = {"name", "NAME", "Call the run this"}, \
    {"tag", "KEY=VALUE", "Mark the run; may be repeated"}, \
    { \
        "param", "KEY=VALUE", "Record a parameter, such as size=1000; may be repeated" \
    }
enum { LABEL_FLAG_COUNT = 3 };

// Reads the KEY=VALUE given with a flag. The texts are `owner`'s.
wattif_status pair_parse(const char *flag, const char *word, struct run *owner, struct pair *pair,
                         wattif_error *err);

// Checks them and gives them to the run. Its name is left alone if none was given.
wattif_status labels_apply(const struct arguments *arguments, size_t first, struct run *run,
                           wattif_error *err);

// Keeps it in the user's store, and says where it went if that could not take it. False if it is
// lost.
bool keep_run(const struct run *run);

#endif
