// SPDX-License-Identifier: BSD-3-Clause
// Loading the runs that a word on the command line means.
#include "campaign/stored_runs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign/trace_folder.h"

wattif_status stored_runs_load(struct store *store, const char *word, enum run_detail detail,
                               runs *list, wattif_error *err)
{
    run_ids ids = {0};
    wattif_status status = store_resolve(store, word, &ids, err);
    if (status == WATTIF_OK && !ARRAY_RESERVE(*list, ids.count)) {
        status = error_no_memory(err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        status = store_load(store, ids.items[i].text,
                            i + 1 == ids.count ? detail : MIN(detail, DETAIL_VALUES),
                            &list->items[list->count++], err);
    }
    free(ids.items);
    return status;
}

// `last` and a name mean the newest run that was traced, since replays are stored too.
static void find_traced(struct store *store, const char *word, struct run *run)
{
    enum { LOOKED_AT = 100 };
    static const struct pair executed = {"kind", "run"};
    bool is_last = strcmp(word, "last") == 0;
    struct run_filter filter = {.names = &word,
                                .name_count = !is_last,
                                .where = &executed,
                                .where_count = 1,
                                .newest = LOOKED_AT};
    run_ids ids = {0};
    wattif_error ignored;
    if (store_find(store, &filter, &ids, &ignored) != WATTIF_OK || ids.count == 0) {
        store_resolve(store, word, &ids, &ignored);
    }
    for (size_t i = ids.count; i-- > 0 && !(run->trace && *run->trace);) {
        run_clear(run);
        store_load(store, ids.items[i].text, DETAIL_SUMMARY, run, &ignored);
    }
    free(ids.items);
}

wattif_status stored_runs_find_trace(const char *word, struct path *trace, wattif_error *err)
{
    *trace = path_join("", word);
    struct store *store = NULL;
    struct notes notes = {0};
    struct run run = {0};
    wattif_status status = WATTIF_OK;
    if (access(word, F_OK) != 0 &&
        store_open(store_path().text, &store, &notes, err) == WATTIF_OK) {
        find_traced(store, word, &run);
    }
    const char *stamp = run_fact(&run, "", FACT_TRACE_STAMP);
    if (stamp && strcmp(stamp, trace_folder_stamp(run.trace).text) != 0) {
        status = error_set(err, WATTIF_EINPUT,
                           "the trace of run %s in %s has since been moved, removed or replaced; "
                           "give the path of the one that you mean",
                           run.id, run.trace);
    } else if (run.trace && *run.trace) {
        *trace = path_join("", run.trace);
    } else if (run.trace) {
        status = error_set(
            err, WATTIF_EINPUT,
            "'%s' is no file, and the run of that name has no trace; run it again with --trace DIR",
            word);
    }
    run_clear(&run);
    notes_clear(&notes);
    store_close(store);
    return status;
}

wattif_status stored_runs_advise(const char *path, wattif_status status, wattif_error *err)
{
    if (status == WATTIF_EINPUT && access(path, F_OK) != 0) {
        error_append(err, "; 'wattif run --trace DIR -- COMMAND' records a trace");
    }
    return status;
}
