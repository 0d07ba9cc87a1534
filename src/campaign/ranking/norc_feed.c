// SPDX-License-Identifier: BSD-3-Clause
// A NORC experiment as the samples of a ranking.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "campaign/ranking/feed.h"

#define WALL_TIME "time"

struct norc_feed {
    const char *counters;
    struct norc_results results;

    // Of the run that was read last.
    struct cubex profile;
    ARRAY(struct noise_path) paths;
    ARRAY(struct noise_samples) samples;
    ARRAY(struct cubex_matrix) matrices;
};

static wattif_status read_metric(struct norc_feed *feed, const char *name,
                                 const struct cubex_metric **metric, wattif_error *err)
{
    *metric = cubex_find_metric(&feed->profile, name);
    if (!*metric) {
        return error_set(err, WATTIF_EINPUT, "it lacks the metric %s", name);
    }
    if (!ARRAY_RESERVE(feed->matrices, feed->samples.count + 1)) {
        return error_no_memory(err);
    }
    return cubex_read(&feed->profile, *metric, &feed->matrices.items[feed->samples.count], err);
}

static wattif_status read_paths(struct norc_feed *feed, wattif_error *err)
{
    const struct cubex_metric *metric = NULL;
    wattif_status status = read_metric(feed, "visits", &metric, err);
    size_t locations = feed->profile.locations.count;
    for (size_t i = 0; status == WATTIF_OK && i < feed->profile.nodes.count; i++) {
        struct cubex_node node = feed->profile.nodes.items[i];
        struct noise_path path = {node.name, node.parent, 0};
        for (size_t j = 0; j < locations; j++) {
            double visits = feed->matrices.items[0].values.items[i * locations + j];
            path.visits += isnan(visits) ? 0 : visits;
        }
        status = ARRAY_PUSH(feed->paths, path) ? WATTIF_OK : error_no_memory(err);
    }
    return status;
}

static wattif_status read_samples(struct norc_feed *feed, const char *name, wattif_error *err)
{
    for (size_t i = 0; i < feed->samples.count; i++) {
        if (strcasecmp(feed->samples.items[i].counter, name) == 0) {
            return WATTIF_OK;
        }
    }
    const struct cubex_metric *metric = NULL;
    wattif_status status = read_metric(feed, name, &metric, err);
    if (status != WATTIF_OK) {
        return status;
    }
    const struct cubex_matrix *matrix = &feed->matrices.items[feed->samples.count];
    struct noise_samples samples = {metric->name, matrix->values.items, matrix->has_row.items,
                                    metric->is_inclusive};
    return ARRAY_PUSH(feed->samples, samples) ? WATTIF_OK : error_no_memory(err);
}

static wattif_status load(void *self, size_t index, struct noise_run *run, wattif_error *err)
{
    struct norc_feed *feed = self;
    const struct norc_measurement *measurement = &feed->results.measurements.items[index];
    cubex_clear(&feed->profile);
    feed->paths.count = feed->samples.count = 0;
    wattif_status status = norc_open_profile(&feed->results, measurement, &feed->profile, err);
    if (status == WATTIF_OK) {
        status = read_paths(feed, err);
    }
    if (status == WATTIF_OK) {
        status = read_samples(feed, WALL_TIME, err);
    }
    for (const char *rest = measurement->counters; status == WATTIF_OK && *rest;) {
        size_t length = strcspn(rest, ",");
        struct label name = label_format("%.*s", (int)length, rest);
        if (length > 0 && (!feed->counters || list_has_name(feed->counters, name.text))) {
            status = read_samples(feed, name.text, err);
        }
        rest += length + (rest[length] == ',');
    }
    *run = (struct noise_run){.paths = feed->paths.items,
                              .path_count = feed->paths.count,
                              .location_count = feed->profile.locations.count,
                              .samples = feed->samples.items,
                              .sample_count = feed->samples.count};
    return status;
}

static void close_feed(void *self)
{
    struct norc_feed *feed = self;
    for (size_t i = 0; i < feed->matrices.capacity; i++) {
        cubex_matrix_clear(&feed->matrices.items[i]);
    }
    free(feed->matrices.items);
    free(feed->samples.items);
    free(feed->paths.items);
    cubex_clear(&feed->profile);
    norc_clear(&feed->results);
    free(feed);
}

wattif_status feed_open_norc(struct feed *feed, const char *path, wattif_error *err)
{
    static const struct feed_kind kind = {"profile", WALL_TIME, load, close_feed};
    struct norc_feed *self = calloc(1, sizeof *self);
    if (!self) {
        return error_no_memory(err);
    }
    feed->kind = &kind;
    feed->self = self;
    self->counters = feed->counters;
    wattif_status status = norc_open(path, &self->results, err);
    for (size_t i = 0; status == WATTIF_OK && i < self->results.measurements.count; i++) {
        const struct norc_measurement *measurement = &self->results.measurements.items[i];
        struct feed_run run = {
            .name = run_text(&feed->texts, path_join(measurement->folder, "profile.cubex").text),
            .counters = measurement->counters,
            .is_quiet = strcmp(measurement->labels[NORC_NOISE], NORC_QUIET) == 0};
        memcpy(run.labels, measurement->labels, sizeof run.labels);
        status = ARRAY_PUSH(feed->runs, run) ? WATTIF_OK : error_no_memory(err);
    }
    return status;
}
