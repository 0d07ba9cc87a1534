// SPDX-License-Identifier: BSD-3-Clause
// Takes runs and profiles through the store and its writers.
#include "fuzz/runs.h"

#include "store/export.h"
#include "store/import.h"

static void export_all(struct store *store, const run_ids *ids)
{
    static const struct export_format *const formats[] = {&json_format, &csv_format, &csv_format,
                                                          &extrap_format};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct export_job job = {.store = store, .ids = ids, .has_details = i == 1};
        wattif_error err;
        wattif_status status = export_to_path(formats[i], &job, "exported", &err);
        require(status == WATTIF_OK || formats[i] == &extrap_format, err.text);
        notes_clear(&job.notes);
    }
}

wattif_status import_and_export(const char *path, wattif_error *err)
{
    static struct store *store;
    require(store || store_open_unmerged("runs.db", &store, err) == WATTIF_OK, err->text);
    struct import_tally tally = {0};
    wattif_status status = import_file(store, path, &tally, err);
    if (tally.added > 0) {
        run_ids ids = {0};
        require(store_find(store, &(struct run_filter){0}, &ids, err) == WATTIF_OK, err->text);
        export_all(store, &ids);
        require(store_remove(store, &ids, err) == WATTIF_OK, err->text);
        free(ids.items);
    }
    return status;
}

wattif_status read_metrics(const struct cubex *profile, wattif_error *err)
{
    struct cubex_matrix matrix = {0};
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < profile->metrics.count; i++) {
        const struct cubex_metric *metric = &profile->metrics.items[i];
        if (cubex_is_readable(metric) &&
            (status = cubex_read(profile, metric, &matrix, err)) == WATTIF_OK) {
            cubex_convert(profile, metric, &matrix);
        }
    }
    cubex_matrix_clear(&matrix);
    return status;
}
