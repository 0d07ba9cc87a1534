// SPDX-License-Identifier: BSD-3-Clause
// What all kinds of feed share.
#include "campaign/ranking/feed.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sense/events.h"

const char *without_papi(const char *counter)
{
    return strncasecmp(counter, "PAPI_", strlen("PAPI_")) == 0 ? counter + strlen("PAPI_")
                                                               : counter;
}

bool list_has_name(const char *list, const char *name)
{
    name = without_papi(name);
    size_t length = strlen(name);
    for (const char *item = list; *item; item += strcspn(item, ",")) {
        item = without_papi(item + strspn(item, ", "));
        if (strncasecmp(item, name, length) == 0 &&
            strchr(",", item[length + strspn(item + length, " ")])) {
            return true;
        }
    }
    return false;
}

struct label event_behind(const char *counter)
{
    size_t cut = text_ends_with(counter, OUTSIDE_MPI) ? strlen(OUTSIDE_MPI) : 0;
    struct label name = label_format("%.*s", (int)(strlen(counter) - cut), counter);
    struct event_list *events = NULL;
    bool is_event =
        events_resolve(name.text, DOMAIN_USER, &events, &(wattif_error){0}) == WATTIF_OK;
    events_free(events);
    return is_event ? name : (struct label){""};
}

static void *copy_to(char **place, const void *from, size_t bytes)
{
    void *start = *place;
    *place += bytes;
    return bytes > 0 ? memcpy(start, from, bytes) : start;
}

// NULL if there is no room.
static struct noise_run *keep(struct feed *feed, const struct noise_run *run)
{
    size_t value_bytes = run->path_count * run->location_count * sizeof(double);
    size_t row_bytes = run->path_count * sizeof(bool);
    size_t bytes = sizeof *run + run->path_count * sizeof *run->paths +
                   run->sample_count * (sizeof *run->samples + value_bytes + row_bytes);
    char *place = bytes <= feed->spare_bytes ? malloc(bytes) : NULL;
    if (!place) {
        return NULL;
    }
    feed->spare_bytes -= bytes;
    struct noise_run *copy = copy_to(&place, run, sizeof *run);
    struct noise_path *paths = copy_to(&place, run->paths, run->path_count * sizeof *paths);
    struct noise_samples *samples =
        copy_to(&place, run->samples, run->sample_count * sizeof *samples);
    for (size_t i = 0; i < run->path_count; i++) {
        paths[i].name = run_text(&feed->texts, paths[i].name);
    }
    for (size_t i = 0; i < run->sample_count; i++) {
        samples[i].counter = run_text(&feed->texts, samples[i].counter);
        samples[i].values = copy_to(&place, samples[i].values, value_bytes);
    }
    // These come last, since they would leave the others unaligned.
    for (size_t i = 0; i < run->sample_count; i++) {
        samples[i].has_row =
            samples[i].has_row ? copy_to(&place, samples[i].has_row, row_bytes) : NULL;
    }
    copy->paths = paths;
    copy->samples = samples;
    return copy;
}

static bool read_run(void *context, size_t index, struct noise_run *run)
{
    struct feed *feed = context;
    size_t chosen = feed->chosen.items[index];
    struct feed_run *listed = &feed->runs.items[chosen];
    if (listed->kept) {
        *run = *listed->kept;
        return true;
    }
    wattif_error err;
    if (map_find(&feed->skipped, chosen)) {
        return false;
    }
    if (feed->kind->load(feed->self, chosen, run, &err) != WATTIF_OK) {
        feed->tell_skipped(feed, listed->name, err.text);
        map_put(&feed->skipped, chosen, 1);
        return false;
    }
    const char *const *labels = listed->labels;
    struct path setting = path_join(labels[NORC_BENCHMARK], labels[NORC_SYSTEM]);
    run->setting = run_text(&feed->texts, path_join(setting.text, labels[NORC_RESOURCES]).text);
    run->problem = labels[NORC_PARAMETERS];
    run->size = listed->size;
    run->is_noisy = !listed->is_quiet;
    listed->kept = keep(feed, run);
    return true;
}

bool feed_choose(struct feed *feed, const char *pattern)
{
    feed->chosen.count = 0;
    for (size_t i = 0; i < feed->runs.count; i++) {
        const struct feed_run *run = &feed->runs.items[i];
        if ((!pattern || run->is_quiet || strcmp(run->labels[NORC_NOISE], pattern) == 0) &&
            !ARRAY_PUSH(feed->chosen, i)) {
            return false;
        }
    }
    return true;
}

struct noise_source feed_source(struct feed *feed)
{
    return (struct noise_source){feed->chosen.count, read_run, feed};
}

void feed_clear(struct feed *feed)
{
    if (feed->kind) {
        feed->kind->close(feed->self);
    }
    for (size_t i = 0; i < feed->runs.count; i++) {
        free(feed->runs.items[i].kept);
    }
    free(feed->runs.items);
    free(feed->chosen.items);
    map_clear(&feed->skipped);
    map_clear(&feed->estimated);
    notes_clear(&feed->warnings);
    plan_clear(&feed->plan);
    run_clear(&feed->texts);
}
