// SPDX-License-Identifier: BSD-3-Clause
// Opening a store, which first merges the result files that wait in its inbox.
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "store/database.h"
#include "store/draft.h"
#include "store/run_file.h"

enum { DRAFT_LAPSE_SECONDS = 86400 };
static const double merge_wait_seconds = 2;

static bool merge_visited(void *store, const struct run *run)
{
    merge_run(store, run);
    return ((struct store *)store)->status == WATTIF_OK;
}

static wattif_status merge_all_or_none(struct store *store, const char *path, wattif_error *err)
{
    sql_run(store, "SAVEPOINT file", "");
    wattif_status status = run_file_read(path, merge_visited, store, err);
    if (status != WATTIF_OK) {
        sql_run(store, "ROLLBACK TO file", "");
    }
    sql_run(store, "RELEASE file", "");
    return status;
}

static bool merge_file(struct store *store, const char *path, struct notes *notes)
{
    wattif_error fault;
    wattif_status status = merge_all_or_none(store, path, &fault);
    if (status != WATTIF_OK) {
        struct path aside = {0};
        if (status == WATTIF_EINPUT &&
            snprintf(aside.text, sizeof aside.text, "%s.damaged", path) < PATH_MAX &&
            rename(path, aside.text) == 0) {
            notes_add(notes, "%s; it was set aside as %s", fault.text, aside.text);
        } else if (access(path, F_OK) == 0) { // else another process has merged it
            notes_add(notes, "%s; it stays in the inbox", fault.text);
        }
    }
    return status == WATTIF_OK;
}

// Files go only after the commit. If that is cut short, merging them again changes nothing.
static void merge_files(struct store *store, struct dirent **files, size_t count,
                        struct notes *notes)
{
    double usual_wait_seconds = store->wait_seconds;
    store->wait_seconds = merge_wait_seconds;
    transaction_write(store);
    for (size_t i = 0; i < count && store->status == WATTIF_OK; i++) {
        if (!merge_file(store, path_join(store->inbox.text, files[i]->d_name).text, notes)) {
            files[i]->d_name[0] = '\0';
        }
    }
    wattif_error fault;
    if (transaction_end(store, &fault) == WATTIF_OK) {
        for (size_t i = 0; i < count; i++) {
            if (files[i]->d_name[0]) {
                unlink(path_join(store->inbox.text, files[i]->d_name).text);
            }
        }
    } else {
        notes_add(notes, "%s, so this leaves out %zu result%s waiting in %s", fault.text, count,
                  plural(count), store->inbox.text);
    }
    store->wait_seconds = usual_wait_seconds;
}

// What a process was writing when it was killed.
static void remove_if_abandoned(const char *draft)
{
    struct stat about;
    if (lstat(draft, &about) == 0 &&
        host_date_seconds() - (double)about.st_mtime > DRAFT_LAPSE_SECONDS) {
        unlink(draft);
    }
}

static int is_result_file(const struct dirent *entry)
{
    return *entry->d_name != '.' && text_ends_with(entry->d_name, ".json");
}

static void merge_inbox(struct store *store, struct notes *notes)
{
    struct dirent **files = NULL;
    int entries = scandir(store->inbox.text, &files, NULL, NULL);
    if (entries < 0 && errno != ENOENT) {
        notes_add(notes, "cannot read the inbox %s: %s", store->inbox.text, strerror(errno));
    }
    size_t count = 0;
    for (int i = 0; i < entries; i++) {
        const char *name = files[i]->d_name;
        if (text_starts_with(name, DRAFT_PREFIX)) {
            remove_if_abandoned(path_join(store->inbox.text, name).text);
        }
        if (is_result_file(files[i])) {
            files[count++] = files[i];
        } else {
            free(files[i]);
        }
    }
    if (count > 0) {
        merge_files(store, files, count, notes);
    }
    while (count > 0) {
        free(files[--count]);
    }
    free(files);
}

wattif_status store_open_unmerged(const char *path, struct store **out, wattif_error *err)
{
    struct store *store = store_create(path);
    if (!store) {
        return error_no_memory(err);
    }
    transaction_read(store);
    wattif_status status = transaction_end(store, err);
    if (status != WATTIF_OK) {
        store_close(store);
        return status;
    }
    *out = store;
    return WATTIF_OK;
}

wattif_status store_open(const char *path, struct store **out, struct notes *notes,
                         wattif_error *err)
{
    wattif_status status = store_open_unmerged(path, out, err);
    if (status == WATTIF_OK) {
        merge_inbox(*out, notes);
    }
    return status;
}

// A file that cannot be read is passed over: the next real merge tells of it.
static wattif_status merge_into_copy(struct store *store, struct dirent **files, int count,
                                     wattif_error *err)
{
    transaction_write_copy(store);
    for (int i = 0; i < count; i++) {
        merge_all_or_none(store, path_join(store->inbox.text, files[i]->d_name).text, err);
    }
    return transaction_end(store, err);
}

wattif_status store_open_read_only(const char *path, struct store **out, wattif_error *err)
{
    struct store *store = NULL;
    wattif_status status = store_open_unmerged(path, &store, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct dirent **files = NULL;
    int count = scandir(store->inbox.text, &files, is_result_file, NULL);
    if (count > 0) {
        status = merge_into_copy(store, files, count, err);
    }
    while (count > 0) {
        free(files[--count]);
    }
    free(files);
    if (status != WATTIF_OK) {
        store_close(store);
        return status;
    }
    *out = store;
    return WATTIF_OK;
}
