// SPDX-License-Identifier: BSD-3-Clause
// A NORC experiment as the samples of a ranking.
#include "cli/noise_rank_norc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "cli/output.h"

const char *without_papi(const char *counter)
{
    return strncasecmp(counter, "PAPI_", strlen("PAPI_")) == 0 ? counter + strlen("PAPI_")
                                                               : counter;
}

bool list_has_name(const char *list, const char *name)
{
    name = without_papi(name);
    for (const char *item = list; *item; item += strspn(item, ", ")) {
        item = without_papi(item);
        size_t length = strcspn(item, ", ");
        if (length == strlen(name) && strncasecmp(item, name, length) == 0) {
            return true;
        }
        item += length;
    }
    return false;
}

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

static wattif_status load(struct norc_feed *feed, const struct norc_measurement *measurement,
                          wattif_error *err)
{
    cubex_clear(&feed->profile);
    feed->paths.count = feed->samples.count = 0;
    wattif_status status = norc_open_profile(&feed->results, measurement, &feed->profile, err);
    if (status == WATTIF_OK) {
        status = read_paths(feed, err);
    }
    if (status == WATTIF_OK) {
        status = read_samples(feed, NORC_WALL_TIME, err);
    }
    for (const char *rest = measurement->counters; status == WATTIF_OK && *rest;) {
        size_t length = strcspn(rest, ",");
        struct label name = label_format("%.*s", (int)length, rest);
        if (length > 0 && (!feed->counters || list_has_name(feed->counters, name.text))) {
            status = read_samples(feed, name.text, err);
        }
        rest += length + (rest[length] == ',');
    }
    const char *const *labels = measurement->labels;
    free(feed->setting);
    feed->setting = text_format("%s/%s/%s", labels[NORC_BENCHMARK], labels[NORC_SYSTEM],
                                labels[NORC_RESOURCES]);
    return status == WATTIF_OK && !feed->setting ? error_no_memory(err) : status;
}

static bool read_run(void *context, size_t index, struct noise_run *run)
{
    struct norc_feed *feed = context;
    size_t chosen = feed->chosen.items[index];
    const struct norc_measurement *measurement = &feed->results.measurements.items[chosen];
    wattif_error err;
    if (map_find(&feed->skipped, chosen)) {
        return false;
    }
    if (load(feed, measurement, &err) != WATTIF_OK) {
        write_line(stderr, "wattif: warning: skipped %s/profile.cubex: %s", measurement->folder,
                   err.text);
        map_put(&feed->skipped, chosen, 1);
        return false;
    }
    *run = (struct noise_run){.setting = feed->setting,
                              .problem = measurement->labels[NORC_PARAMETERS],
                              .is_noisy = strcmp(measurement->labels[NORC_NOISE], NORC_QUIET) != 0,
                              .paths = feed->paths.items,
                              .path_count = feed->paths.count,
                              .location_count = feed->profile.locations.count,
                              .samples = feed->samples.items,
                              .sample_count = feed->samples.count};
    return true;
}

struct noise_source norc_feed_source(struct norc_feed *feed)
{
    return (struct noise_source){feed->chosen.count, read_run, feed};
}

void norc_feed_clear(struct norc_feed *feed)
{
    for (size_t i = 0; i < feed->matrices.capacity; i++) {
        cubex_matrix_clear(&feed->matrices.items[i]);
    }
    free(feed->matrices.items);
    free(feed->samples.items);
    free(feed->paths.items);
    free(feed->setting);
    cubex_clear(&feed->profile);
    map_clear(&feed->skipped);
    free(feed->chosen.items);
    norc_clear(&feed->results);
}
