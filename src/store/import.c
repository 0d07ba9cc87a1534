// SPDX-License-Identifier: BSD-3-Clause
// Adding the runs of JSON files, of .cubex profiles and of other stores.
#include "store/import.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "store/cubex/cubex.h"
#include "store/database.h"
#include "store/run_file.h"

static bool is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = {0};
    struct stat about;
    // A pipe can be read only once.
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (file) {
        fread(start, 1, sizeof start, file);
        fclose(file);
    }
    return memcmp(start, magic, sizeof magic) == 0;
}

static bool is_profile(const char *path)
{
    return fnmatch("*.cubex", path, FNM_CASEFOLD) == 0 ||
           fnmatch("*.cubex.gz", path, FNM_CASEFOLD) == 0;
}

static int has_known_suffix(const struct dirent *entry)
{
    static const char *const patterns[] = {"*.json", "*.db", "*.sqlite", "*.cubex", "*.cubex.gz"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], entry->d_name, FNM_PERIOD | FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

static wattif_status list_folder(const char *folder, import_files *files, wattif_error *err);

static wattif_status list_file(const char *path, import_files *files, wattif_error *err)
{
    char *copy = strdup(path);
    if (!copy || !ARRAY_PUSH(*files, copy)) {
        free(copy);
        return error_no_memory(err);
    }
    char *inbox = is_database(path) ? text_format("%s" INBOX_SUFFIX, path) : NULL;
    struct stat about;
    wattif_status status =
        inbox && stat(inbox, &about) == 0 ? list_folder(inbox, files, err) : WATTIF_OK;
    free(inbox);
    return status;
}

static wattif_status list_folder(const char *folder, import_files *files, wattif_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, has_known_suffix, alphasort);
    if (count < 0) {
        return error_set(err, WATTIF_ESYSTEM, "cannot read %s: %s", folder, strerror(errno));
    }
    wattif_status status = WATTIF_OK;
    for (int i = 0; i < count; i++) {
        if (status == WATTIF_OK) {
            status = list_file(path_join(folder, entries[i]->d_name).text, files, err);
        }
        free(entries[i]);
    }
    free(entries);
    return status;
}

wattif_status import_list(const char *path, import_files *files, wattif_error *err)
{
    struct stat about;
    if (stat(path, &about) != 0) {
        return error_set(err, WATTIF_EINPUT, "cannot read %s: %s", path, strerror(errno));
    }
    if (!S_ISDIR(about.st_mode)) {
        return list_file(path, files, err);
    }
    size_t before = files->count;
    wattif_status status = list_folder(path, files, err);
    if (status == WATTIF_OK && files->count == before) {
        return error_set(err, WATTIF_EINPUT,
                         "the folder %s has no .json or .db file, and no .cubex", path);
    }
    return status;
}

struct importer {
    struct store *store;
    struct import_tally tally;
};

static bool add_run(void *context, const struct run *run)
{
    struct importer *importer = context;
    bool is_new = insert_run(importer->store, run);
    importer->tally.added += is_new;
    importer->tally.known += !is_new;
    return importer->store->status == WATTIF_OK;
}

static wattif_status add_store(const char *path, struct importer *importer, wattif_error *err)
{
    struct store *source = store_create(path);
    if (!source) {
        return error_no_memory(err);
    }
    run_ids ids = {0};
    wattif_status status = store_find(source, &(struct run_filter){0}, &ids, err);
    bool goes_on = status == WATTIF_OK;
    for (size_t i = 0; goes_on && i < ids.count; i++) {
        struct run run = {0};
        status = store_load(source, ids.items[i].text, DETAIL_ALL, &run, err);
        goes_on = status == WATTIF_OK && add_run(importer, &run);
        run_clear(&run);
    }
    free(ids.items);
    store_close(source);
    return status;
}

static wattif_status add_profile(const char *path, struct importer *importer, wattif_error *err)
{
    struct run run = {0};
    wattif_status status = cubex_as_run(path, &run, err);
    if (status == WATTIF_OK) {
        add_run(importer, &run);
    }
    run_clear(&run);
    return status;
}

wattif_status import_file(struct store *store, const char *path, struct import_tally *tally,
                          wattif_error *err)
{
    // First, since closing a file drops the process's locks on it, and it may be this very store.
    bool is_store = is_database(path);
    struct importer importer = {store, *tally};
    transaction_write(store);
    if (store->status == WATTIF_OK) {
        wattif_status status = is_store           ? add_store(path, &importer, err)
                               : is_profile(path) ? add_profile(path, &importer, err)
                                                  : run_file_read(path, add_run, &importer, err);
        if (status != WATTIF_OK) {
            transaction_fail(store, status, "%s", err->text);
        }
    }
    wattif_status status = transaction_end(store, err);
    if (status == WATTIF_OK) {
        *tally = importer.tally;
    } else {
        error_append(err, "; nothing was imported from %s", path);
    }
    return status;
}
