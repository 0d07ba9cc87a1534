// SPDX-License-Identifier: BSD-3-Clause
// Keeping a finished run, whatever state the store is in.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "store/database.h"
#include "store/draft.h"
#include "store/run_json.h"

// A run in the inbox is safe, so a lock is not worth a longer wait.
static const double brief_wait_seconds = 0.5;

enum { MEMORY_TRIES = 3 };
static const double memory_wait_seconds = 0.05;

static bool is_in_cluster_job(void)
{
    return getenv("SLURM_JOB_ID") || getenv("SLURM_JOBID") || getenv("PBS_JOBID") ||
           getenv("LSB_JOBID");
}

static bool write_result(const json_t *object, const char *folder, const char *id, bool is_durable,
                         struct path *path)
{
    *path = path_join(folder, label_format("wattif-%s.json", id).text);
    struct draft draft;
    if (!files_make_folders(folder) || !draft_open(&draft, path->text)) {
        return false;
    }
    json_write(draft.file, object, JSON_ONE_LINE);
    fputc('\n', draft.file);
    return draft_finish(&draft, is_durable);
}

static void flush_to_disk(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        fsync(file);
        close(file);
    }
}

static void merge_now(struct store *store, const struct run *run, struct store_receipt *receipt)
{
    store->wait_seconds = brief_wait_seconds;
    transaction_write(store);
    merge_run(store, run);
    receipt->is_merged = transaction_end(store, &receipt->why) == WATTIF_OK;
    if (receipt->is_merged) {
        unlink(receipt->file.text);
        receipt->file = (struct path){0};
        return;
    }
    flush_to_disk(receipt->file.text);
    error_append(&receipt->why,
                 ". The result is kept in %s: it is merged when the store can take it, and 'wattif "
                 "import FILE' adds it to another",
                 receipt->file.text);
}

static wattif_status keep_elsewhere(const json_t *object, const char *id,
                                    struct store_receipt *receipt, wattif_error *err)
{
    struct path working = {0};
    const char *folders[] = {getcwd(working.text, sizeof working.text), getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        mode_t mask = umask(S_IRWXG | S_IRWXO); // any of them may be open to all
        bool is_kept = folders[i] && write_result(object, folders[i], id, true, &receipt->file);
        umask(mask);
        if (is_kept) {
            error_append(&receipt->why,
                         ". The result is kept in a file; add it with: wattif import %s",
                         receipt->file.text);
            return WATTIF_OK;
        }
    }
    receipt->file = (struct path){0};
    return error_set(err, WATTIF_ESYSTEM,
                     "%s. The result is lost: the working and temporary folders refuse it too (%s)",
                     receipt->why.text, strerror(errno));
}

wattif_status store_keep(const char *path, const struct run *run, struct store_receipt *receipt,
                         wattif_error *err)
{
    *receipt = (struct store_receipt){0};
    struct store *store = NULL;
    json_t *object = NULL;
    // A lack of memory may pass, and the result may have taken days.
    for (int i = 0; i < MEMORY_TRIES && !(store && object); i++) {
        process_sleep(i * memory_wait_seconds);
        store = store ? store : store_create(path);
        object = object ? object : run_to_json(run);
    }
    bool only_waits = is_in_cluster_job();
    wattif_status status = WATTIF_OK;
    // A file that is merged at once need not reach the disk: the commit does.
    if (!store || !object) {
        status = error_set(err, WATTIF_ENOMEM, "out of memory, so the result is lost");
    } else if (!write_result(object, store->inbox.text, run->id, only_waits, &receipt->file)) {
        error_format(&receipt->why, "the store %s cannot be written: %s", path, strerror(errno));
        status = keep_elsewhere(object, run->id, receipt, err);
    } else if (!only_waits) {
        merge_now(store, run, receipt);
    }
    json_decref(object);
    store_close(store);
    return status;
}
