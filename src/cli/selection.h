// SPDX-License-Identifier: BSD-3-Clause
// What the commands that read runs share: the store, and the flags that filter it.
#ifndef WATTIF_CLI_SELECTION_H
#define WATTIF_CLI_SELECTION_H

#include "cli/command.h"
#include "store/export.h"

// Two rows of a table of flags, from index `first`.
#define FILTER_FLAGS(first) \
    [first] = {"where", "KEY=VALUE", "Only runs with this parameter, tag, name, host or status"}, \
    { \
        "since", "TIME", "Only runs since a date (2026-05-31) or for a time (12h, 7d)" \
    }
enum { FILTER_FLAG_COUNT = 2 };

// For help texts.
#define MEANING_OF_RUN \
    "RUN is an id or its start, which means one run; or a name or 'last', which means the newest " \
    "such run with its repetitions."
#define MEANING_OF_RUNS \
    "A name means all its runs, 'last' the newest run with its repetitions, and an id or its " \
    "start one run. With none of them, all runs are meant."

struct selection {
    struct store *store;
    struct run_filter filter;
    // What the filter points into.
    pairs where;
    struct run texts;
};

// Opens the user's store and prints its warnings.
wattif_status open_store(struct store **out, wattif_error *err);

// Reads the flags. The caller closes the zeroed selection, also on failure.
wattif_status selection_read(const struct arguments *arguments, size_t first,
                             struct selection *selection, wattif_error *err);
// The same, and opens the store.
wattif_status selection_open(const struct arguments *arguments, size_t first,
                             struct selection *selection, wattif_error *err);
void selection_close(struct selection *selection);

// The runs that match, of those that the command's words mean, as MEANING_OF_RUNS says.
wattif_status selection_find(struct selection *selection, const struct arguments *arguments,
                             run_ids *ids, wattif_error *err);

// The word if it is a name, or else the name of the run that it means, as a text of `owner`.
wattif_status selection_name(struct store *store, const char *word, struct run *owner,
                             const char **name, wattif_error *err);

// Writes the job's runs to the file, or to stdout for NULL or "-", and shows the progress.
wattif_status selection_write(const struct export_format *format, struct export_job *job,
                              const char *path, wattif_error *err);

#endif
