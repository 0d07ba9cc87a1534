// SPDX-License-Identifier: BSD-3-Clause
// Runs as a store of their own: one file, with nothing of the other runs in it.
#include "store/database.h"
#include "store/export.h"

static wattif_status copy_run(void *context, const struct run *run, wattif_error *err)
{
    struct store *copy = context;
    insert_run(copy, run);
    return copy->status == WATTIF_OK ? WATTIF_OK
                                     : error_set(err, copy->status, "%s", copy->failure.text);
}

static wattif_status write_store(struct export_job *job, wattif_error *err)
{
    if (!job->draft_path) {
        return error_set(err, WATTIF_EINPUT, "--format store needs --output with a file's name");
    }
    struct store *copy = store_create(job->draft_path);
    if (!copy) {
        return error_no_memory(err);
    }
    copy->is_private = true;
    transaction_write(copy);
    wattif_status status = export_each(job, DETAIL_ALL, copy_run, copy, err);
    if (status == WATTIF_OK) {
        status = transaction_end(copy, err);
    }
    store_close(copy);
    return status;
}

const struct export_format store_format = {"store", ".db", write_store};
