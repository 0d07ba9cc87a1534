// SPDX-License-Identifier: BSD-3-Clause
// A .cubex profile as a run: call paths become regions, and locations become threads of ranks.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/random.h"
#include "base/text.h"
#include "store/cubex/cubex.h"

#define WRAPPED "the counter has wrapped"

// With more, only the sums over all locations are kept.
enum { MOST_THREAD_VALUES = 1 << 21, MOST_SUMS = 1 << 22, MOST_PATHS_BYTES = 1 << 28 };

struct conversion {
    struct cubex profile;
    struct cubex_matrix matrix;
    ARRAY(const char *) paths;
    bool has_threads;
    struct run *run;
};

static wattif_status name_paths(struct conversion *conversion, wattif_error *err)
{
    size_t bytes = 0;
    for (size_t i = 0; i < conversion->profile.nodes.count; i++) {
        struct cubex_node node = conversion->profile.nodes.items[i];
        char *path = node.parent == CUBEX_NO_PARENT
                         ? strdup(node.name)
                         : text_format("%s/%s", conversion->paths.items[node.parent], node.name);
        bool is_kept = path && ARRAY_PUSH(conversion->paths, run_text(conversion->run, path));
        bytes += path ? strlen(path) : 0;
        free(path);
        if (!is_kept) {
            return error_no_memory(err);
        }
        if (bytes > MOST_PATHS_BYTES) {
            return error_set(err, WATTIF_EINPUT, "its call paths pass the limit of 256 MiB");
        }
    }
    return WATTIF_OK;
}

static void add(struct run *run, struct scope scope, const char *name, double number)
{
    bool is_wrapped = isnan(number);
    run_add(run,
            (struct value){scope, name, number, is_wrapped ? SOURCE_UNAVAILABLE : SOURCE_MEASURED,
                           is_wrapped ? WRAPPED : ""});
}

// A location that never came to a path has a minimum of 0, which is no visit's.
static double combine(const char *name, const double *row, size_t count)
{
    double result = 0;
    bool is_most = text_starts_with(name, "max_");
    bool is_least = text_starts_with(name, "min_");
    for (size_t i = 0; i < count; i++) {
        if (!is_most && !is_least) {
            result += row[i];
        } else if (row[i] != 0 && (result == 0 || (row[i] > result) == is_most)) {
            result = row[i];
        }
    }
    return result;
}

static void add_regions(const struct conversion *conversion, const char *name)
{
    const struct cubex *profile = &conversion->profile;
    size_t count = profile->locations.count;
    for (size_t node = 0; node < profile->nodes.count; node++) {
        const double *row = conversion->matrix.values.items + node * count;
        struct scope all = scope_part(WHOLE_RUN, PART_REGION, conversion->paths.items[node]);
        add(conversion->run, all, name, combine(name, row, count));
        for (size_t i = 0; conversion->has_threads && i < count; i++) {
            struct cubex_location at = profile->locations.items[i];
            add(conversion->run, (struct scope){at.host, at.rank, at.thread, PART_REGION, all.part},
                name, row[i]);
        }
    }
}

// From inclusive values. The run took as long as its slowest location.
static void add_whole(const struct conversion *conversion, const char *name, bool is_time)
{
    const struct cubex *profile = &conversion->profile;
    size_t count = profile->locations.count;
    for (size_t node = 0; node < profile->nodes.count; node++) {
        if (profile->nodes.items[node].parent == CUBEX_NO_PARENT) {
            const double *row = conversion->matrix.values.items + node * count;
            add(conversion->run, WHOLE_RUN, name, combine(is_time ? "max_" : name, row, count));
        }
    }
}

static const char *our_name(const char *name)
{
    static const struct pair renamed[] = {{"time", "wall_seconds"},
                                          {"min_time", "min_visit_seconds"},
                                          {"max_time", "max_visit_seconds"}};
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (strcmp(name, renamed[i].key) == 0) {
            return renamed[i].text;
        }
    }
    return name;
}

// As in our own regions, all is inclusive but visits, extremes and self_seconds.
static void add_metric(struct conversion *conversion, const struct cubex_metric *metric)
{
    const char *name = our_name(metric->name);
    bool is_time = strcmp(metric->name, "time") == 0;
    if (metric->type->is_extreme || strcmp(name, "visits") == 0) {
        add_regions(conversion, name);
        return;
    }
    if (!metric->is_inclusive) {
        if (is_time) {
            add_regions(conversion, "self_seconds");
        }
        cubex_convert(&conversion->profile, metric, &conversion->matrix);
    }
    add_regions(conversion, name);
    add_whole(conversion, name, is_time);
    if (metric->is_inclusive && is_time) {
        cubex_convert(&conversion->profile, metric, &conversion->matrix);
        add_regions(conversion, "self_seconds");
    }
}

static void label_run(const struct cubex *profile, const char *path, struct run *run)
{
    run_begin(run, "run");
    const struct bytes *file = &profile->archive;
    uint64_t digest = crc32(0, file->data, (uInt)file->size);
    digest = hash_mix(digest << 32 | adler32(1, file->data, (uInt)file->size));
    snprintf(run->id, sizeof run->id, "%0*" PRIx64, RUN_ID_LENGTH,
             digest >> (64 - 4 * RUN_ID_LENGTH));
    memcpy(run->batch, run->id, sizeof run->id);
    run->name = run_text(run, profile->nodes.items[0].name);
    run->host = run_text(run, profile->locations.items[0].host);
    struct stat about;
    if (stat(path, &about) == 0) {
        run->started_seconds = (double)about.st_mtime;
    }
    run_set_pair(run, &run->tags, "cubex", path);
    if (profile->creator) {
        run_set_fact(run, "", "creator", profile->creator);
    }
}

static wattif_status convert(struct conversion *conversion, wattif_error *err)
{
    const struct cubex *profile = &conversion->profile;
    struct notes *notes = &conversion->run->notes;
    size_t sums = profile->nodes.count * profile->metrics.count;
    if (sums > MOST_SUMS) {
        return error_set(err, WATTIF_EINPUT, "call paths x metrics pass the limit of 4,194,304");
    }
    conversion->has_threads = sums * profile->locations.count <= MOST_THREAD_VALUES;
    if (!conversion->has_threads) {
        notes_add(notes, "the profile is so large that only sums over its threads were kept");
    }
    wattif_status status = name_paths(conversion, err);
    for (size_t i = 0; status == WATTIF_OK && i < profile->metrics.count; i++) {
        const struct cubex_metric *metric = &profile->metrics.items[i];
        if (!cubex_is_readable(metric)) {
            run_unavailable(conversion->run, WHOLE_RUN, metric->name,
                            "it is derived, or is not a plain number");
            continue;
        }
        status = cubex_read(profile, metric, &conversion->matrix, err);
        if (status == WATTIF_OK) {
            add_metric(conversion, metric);
        }
    }
    return status == WATTIF_OK && conversion->run->is_out_of_memory ? error_no_memory(err) : status;
}

wattif_status cubex_as_run(const char *path, struct run *run, wattif_error *err)
{
    struct conversion conversion = {.run = run};
    wattif_status status = cubex_open_file(path, &conversion.profile, err);
    if (status == WATTIF_OK) {
        label_run(&conversion.profile, path, run);
        status = convert(&conversion, err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s: ", path);
    }
    free(conversion.paths.items);
    cubex_matrix_clear(&conversion.matrix);
    cubex_clear(&conversion.profile);
    return status;
}
