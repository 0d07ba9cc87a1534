// SPDX-License-Identifier: BSD-3-Clause
// The profiles of a NORC experiment, in a folder or its zip.
#include "store/cubex/norc.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"

#define MEASUREMENT "measurement.r"
#define PROFILE "profile.cubex"

enum { BENCHMARK, SYSTEM, RESOURCES, COUNTERS, PATTERN, REPETITION, LEVELS };
enum { MOST_FOLDER_DEPTH = LEVELS + 2 };

// The product of the numbers in "n2p4t8", or 0.
static uint64_t locations_of(const char *resources)
{
    uint64_t product = 1;
    for (const char *letter = "npt"; *letter; letter++) {
        if (*resources != *letter) {
            return 0;
        }
        char *end = NULL;
        uint64_t count = strtoull(resources + 1, &end, 10);
        product *= count < 1 << 21 ? count : 0;
        resources = end;
    }
    return *resources ? 0 : product;
}

// Passes over a folder that is hidden or is not in the layout. False when memory runs out.
static bool add(struct norc_results *results, const char *folder, const struct zip_entry *entry)
{
    struct path copy;
    snprintf(copy.text, sizeof copy.text, "/%s", folder);
    char *names[LEVELS];
    for (int level = LEVELS; level-- > 0;) {
        char *slash = strrchr(copy.text, '/');
        if (!slash || slash[1] == '.') {
            return true;
        }
        *slash = '\0';
        names[level] = slash + 1;
    }
    char *dot = strchr(names[PATTERN], '.');
    uint64_t locations = locations_of(names[RESOURCES]);
    if (!dot || locations == 0) {
        return true;
    }
    *dot = '\0';
    struct run *texts = &results->texts;
    struct norc_measurement measurement = {
        run_text(texts, folder),
        {
            [NORC_BENCHMARK] = run_text(texts, names[BENCHMARK]),
            [NORC_SYSTEM] = run_text(texts, names[SYSTEM]),
            [NORC_RESOURCES] = run_text(texts, names[RESOURCES]),
            [NORC_PARAMETERS] = run_text(texts, dot + 1),
            [NORC_NOISE] = run_text(texts, names[PATTERN]),
        },
        run_text(texts, names[COUNTERS]),
        locations,
        entry,
    };
    return !texts->is_out_of_memory && ARRAY_PUSH(results->measurements, measurement);
}

static wattif_status list_folder(const char *path, struct norc_results *results, wattif_error *err)
{
    struct path root;
    struct stat about;
    // In full, since the names of the folders above it may be labels.
    if (!realpath(path_join(path, "result").text, root.text) || stat(root.text, &about) != 0 ||
        !S_ISDIR(about.st_mode)) {
        if (!realpath(path, root.text)) {
            return error_set(err, WATTIF_EINPUT, "%s", strerror(errno));
        }
    }
    FTS *walk = fts_open((char *[]){root.text, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    wattif_status status = walk ? WATTIF_OK : error_no_memory(err);
    for (FTSENT *found; status == WATTIF_OK && (found = fts_read(walk));) {
        bool is_measurement = text_starts_with(found->fts_name, MEASUREMENT);
        bool is_hidden = found->fts_level > 0 && found->fts_name[0] == '.';
        if (found->fts_info == FTS_DNR) {
            status = error_set(err, WATTIF_EINPUT, "%s: %s", found->fts_path,
                               strerror(found->fts_errno));
        } else if (found->fts_info == FTS_D &&
                   (is_measurement || is_hidden || found->fts_level == MOST_FOLDER_DEPTH)) {
            fts_set(walk, found, FTS_SKIP);
            if (is_measurement && !add(results, found->fts_path, NULL)) {
                status = error_no_memory(err);
            }
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return status;
}

static wattif_status list_zip(const char *path, struct norc_results *results, wattif_error *err)
{
    wattif_status status = zip_open(path, &results->zip, err);
    for (size_t i = 0; status == WATTIF_OK && i < results->zip.entries.count; i++) {
        const struct zip_entry *entry = &results->zip.entries.items[i];
        const char *start = strstr(entry->name, "/" MEASUREMENT);
        const char *end = start ? strchr(start + 1, '/') : NULL;
        if (end && !text_starts_with(entry->name, "__MACOSX/")) {
            struct path folder;
            snprintf(folder.text, sizeof folder.text, "%.*s", (int)(end - entry->name),
                     entry->name);
            if (!add(results, folder.text, strcmp(end + 1, PROFILE) == 0 ? entry : NULL)) {
                status = error_no_memory(err);
            }
        }
    }
    return status;
}

// Of the entries of one folder in a zip, its profile comes first.
static int by_folder(const void *a, const void *b)
{
    const struct norc_measurement *x = a;
    const struct norc_measurement *y = b;
    int order = strcmp(x->folder, y->folder);
    return order ? order : !x->entry - !y->entry;
}

wattif_status norc_open(const char *path, struct norc_results *results, wattif_error *err)
{
    struct stat about;
    if (stat(path, &about) != 0) {
        return error_set(err, WATTIF_EINPUT, "cannot read '%s': %s", path, strerror(errno));
    }
    wattif_status status =
        S_ISREG(about.st_mode) ? list_zip(path, results, err) : list_folder(path, results, err);
    if (status != WATTIF_OK) {
        error_prefix(err, "cannot read %s: ", path);
        return status;
    }
    struct norc_measurement *items = results->measurements.items;
    if (results->measurements.count == 0) {
        return error_set(err, WATTIF_EINPUT,
                         "%s has no NORC results, which lie in result/BENCHMARK/SYSTEM/nNpPtT/"
                         "COUNTERS/PATTERN.PARAMETERS/" MEASUREMENT "K/" PROFILE,
                         path);
    }
    qsort(items, results->measurements.count, sizeof *items, by_folder);
    size_t kept = 1;
    for (size_t i = 1; i < results->measurements.count; i++) {
        if (items[i].folder != items[kept - 1].folder) {
            items[kept++] = items[i];
        }
    }
    results->measurements.count = kept;
    return WATTIF_OK;
}

void norc_clear(struct norc_results *results)
{
    free(results->measurements.items);
    zip_close(&results->zip);
    run_clear(&results->texts);
    *results = (struct norc_results){0};
}

static wattif_status open_zipped(const struct zip *zip, const struct zip_entry *entry,
                                 struct cubex *profile, wattif_error *err)
{
    if (!entry) {
        return error_set(err, WATTIF_EINPUT, "%s", strerror(ENOENT));
    }
    struct bytes file = {0};
    wattif_status status = zip_read(zip, entry, &file, err);
    if (status != WATTIF_OK) {
        free(file.data);
        return status;
    }
    return cubex_open(file, profile, err);
}

wattif_status norc_open_profile(const struct norc_results *results,
                                const struct norc_measurement *measurement, struct cubex *profile,
                                wattif_error *err)
{
    if (text_ends_with(measurement->folder, ".tmp")) {
        return error_set(err, WATTIF_EINPUT, "its run did not finish");
    }
    wattif_status status =
        results->zip.file
            ? open_zipped(&results->zip, measurement->entry, profile, err)
            : cubex_open_file(path_join(measurement->folder, PROFILE).text, profile, err);
    if (status == WATTIF_OK && profile->locations.count != measurement->location_count) {
        return error_set(err, WATTIF_EINPUT, "it has %zu location%s, which does not match %s",
                         profile->locations.count, plural(profile->locations.count),
                         measurement->labels[NORC_RESOURCES]);
    }
    return status;
}
