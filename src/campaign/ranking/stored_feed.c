// SPDX-License-Identifier: BSD-3-Clause
// A stored experiment as the samples of a ranking: the whole run is the root, above its regions.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "campaign/ranking/feed.h"
#include "campaign/sweep/campaign.h"
#include "campaign/sweep/study.h"
#include "noise/generator.h"
#include "noise/pattern.h"

#define WALL_TIME "wall_seconds"

struct stored_feed {
    struct feed *feed;
    struct store *store;
    struct map is_counter;         // by the address of the name in the feed's texts
    struct map newest;             // each system's campaign, likewise: an index into `campaigns`
    ARRAY(const char *) campaigns; // of each run
    struct map commands;           // each cell's first: the address of its text
    struct run flaws;              // as facts: for each flaw, the counters that have it

    // Of the run that was read last.
    struct run run;
    ARRAY(const char *) regions; // for each path
    ARRAY(struct noise_path) paths;
    struct map path_index; // by the address of the region
    ARRAY(struct noise_samples) samples;
    ARRAY(double) values;
    ARRAY(bool) has_row;
};

// Other metrics, such as the program's own, are ranked only on request.
static bool is_counter(struct stored_feed *self, const struct value *value)
{
    if (!scope_is_whole_run(value->scope) || text_starts_with(value->name, NOISE_METRIC_PREFIX)) {
        return false;
    }
    const char *name = run_text(&self->feed->texts, value->name);
    const uint64_t *known = map_find(&self->is_counter, (uintptr_t)name);
    if (known) {
        return *known;
    }
    const char *wanted = self->feed->counters;
    bool is_one = strcmp(name, WALL_TIME) == 0 ||
                  (wanted ? list_has_name(wanted, name)
                          : list_has_name("cpu_seconds,cpu_seconds" OUTSIDE_MPI, name) ||
                                *event_behind(name).text);
    map_put(&self->is_counter, (uintptr_t)name, is_one);
    return is_one;
}

// Adds the regions around it first. Gives its index, or -1 when memory runs out.
static int32_t add_path(struct stored_feed *self, const char *region)
{
    const uint64_t *known = map_find(&self->path_index, (uintptr_t)region);
    if (known) {
        return (int32_t)*known;
    }
    struct noise_path path = {"run", NOISE_NO_PARENT, 1};
    if (*region) {
        const char *slash = strrchr(region, '/');
        char *outer = strndup(region, slash ? (size_t)(slash - region) : 0);
        path.name = slash ? slash + 1 : region;
        path.parent = outer ? add_path(self, run_text(&self->run, outer)) : -1;
        path.visits =
            fmax(run_number(&self->run, scope_part(WHOLE_RUN, PART_REGION, region), "visits"), 0);
        free(outer);
    }
    bool has_memory = (!*region || path.parent >= 0) && ARRAY_PUSH(self->paths, path) &&
                      ARRAY_PUSH(self->regions, region) &&
                      map_put(&self->path_index, (uintptr_t)region, self->paths.count - 1);
    return has_memory ? (int32_t)self->paths.count - 1 : -1;
}

static bool add_samples(struct stored_feed *self, const char *counter)
{
    bool has_memory = ARRAY_PUSH(self->samples, (struct noise_samples){counter, NULL, NULL, true});
    for (size_t i = 0; has_memory && i < self->paths.count; i++) {
        struct scope scope =
            scope_part(WHOLE_RUN, i ? PART_REGION : PART_WHOLE, self->regions.items[i]);
        double number = run_number(&self->run, scope, counter);
        has_memory = ARRAY_PUSH(self->values, fabs(number) < 0x1p63 ? number : NAN) &&
                     ARRAY_PUSH(self->has_row, !isnan(number));
    }
    return has_memory;
}

static wattif_status load(void *context, size_t index, struct noise_run *out, wattif_error *err)
{
    struct stored_feed *self = context;
    struct run *run = &self->run;
    run_clear(run);
    map_clear(&self->path_index);
    self->regions.count = self->paths.count = self->samples.count = 0;
    self->values.count = self->has_row.count = 0;
    wattif_status status =
        store_load(self->store, self->feed->runs.items[index].name, DETAIL_VALUES, run, err);
    if (status != WATTIF_OK) {
        return status;
    }
    bool has_memory = add_path(self, run_text(run, "")) >= 0;
    for (size_t i = 0; has_memory && i < run->values.count; i++) {
        struct scope scope = run->values.items[i].scope;
        has_memory = scope.kind != PART_REGION || add_path(self, scope.part) >= 0;
    }
    for (size_t i = 0; has_memory && i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (value->source != SOURCE_UNAVAILABLE && is_counter(self, value)) {
            has_memory = add_samples(self, value->name);
        }
    }
    for (size_t i = 0; has_memory && i < self->samples.count; i++) {
        self->samples.items[i].values = self->values.items + i * self->paths.count;
        self->samples.items[i].has_row = self->has_row.items + i * self->paths.count;
    }
    *out = (struct noise_run){.paths = self->paths.items,
                              .path_count = self->paths.count,
                              .location_count = 1,
                              .samples = self->samples.items,
                              .sample_count = self->samples.count};
    return has_memory ? WATTIF_OK : error_no_memory(err);
}

static void close_feed(void *context)
{
    struct stored_feed *self = context;
    map_clear(&self->is_counter);
    map_clear(&self->newest);
    map_clear(&self->commands);
    map_clear(&self->path_index);
    run_clear(&self->flaws);
    run_clear(&self->run);
    free(self->campaigns.items);
    free(self->regions.items);
    free(self->paths.items);
    free(self->samples.items);
    free(self->values.items);
    free(self->has_row.items);
    free(self);
}

static const char *joined(struct run *texts, const char *list, const char *between,
                          const char *item)
{
    char *longer = text_format("%s%s%s", list ? list : "", list && *list ? between : "", item);
    texts->is_out_of_memory |= !longer;
    const char *kept = run_text(texts, longer ? longer : "");
    free(longer);
    return kept;
}

static const char *tag_or(const struct run *run, const char *key, const char *otherwise)
{
    const char *text = pairs_find(&run->tags, key);
    return text ? text : otherwise;
}

// As for Extra-P, a parameter that is not a number makes another program.
static struct feed_run describe(struct run *texts, const struct run *run)
{
    struct feed_run listed = {.name = run_text(texts, run->id)};
    const char **labels = listed.labels;
    double ranks = fmax(run_number(run, WHOLE_RUN, "ranks"), 1);
    labels[NORC_RESOURCES] = run_text(texts, label_format("p%.0f", ranks).text);
    labels[NORC_PARAMETERS] = labels[NORC_BENCHMARK] = run_text(texts, "");
    size_t problem_parameters = 0;
    for (size_t i = 0; i < run->parameters.count; i++) {
        struct pair parameter = run->parameters.items[i];
        char *end = NULL;
        double number = strtod(parameter.text, &end);
        if (end == parameter.text || !isfinite(number)) { // as for "infiniband"
            labels[NORC_BENCHMARK] = joined(texts, labels[NORC_BENCHMARK], "+", parameter.text);
            continue;
        }
        bool is_resource = list_has_name("nodes,ranks,tasks,threads,cpus,gpus", parameter.key);
        const char **label = &labels[is_resource ? NORC_RESOURCES : NORC_PARAMETERS];
        if (!is_resource) {
            listed.size = problem_parameters++ == 0 && !*end && strcmp(parameter.key, "size") == 0
                              ? number
                              : 0;
        }
        if (!list_has_name("ranks,tasks", parameter.key) || number != ranks) {
            *label = joined(texts, *label, "+", joined(texts, parameter.key, "=", parameter.text));
        }
    }
    if (!*labels[NORC_BENCHMARK]) {
        labels[NORC_BENCHMARK] = run_text(texts, run->name);
    }
    labels[NORC_SYSTEM] = run_text(texts, tag_or(run, STUDY_SYSTEM_TAG, "any"));
    labels[NORC_NOISE] = run_text(texts, tag_or(run, NOISE_TAG, NOISE_NONE));
    listed.is_quiet = strcmp(labels[NORC_NOISE], NOISE_NONE) == 0;
    return listed;
}

static bool list_run(struct stored_feed *self, const struct run *run)
{
    // A sweep without noise is no part of a study, even under the same name.
    if (run->status != RUN_OK || strcmp(run->kind, "run") != 0 ||
        (tag_or(run, TAG_CAMPAIGN, NULL) && !tag_or(run, NOISE_TAG, NULL))) {
        return true;
    }
    struct feed *feed = self->feed;
    struct feed_run listed = describe(&feed->texts, run);
    return (listed.is_quiet ||
            map_put(&self->newest, (uintptr_t)listed.labels[NORC_SYSTEM], feed->runs.count)) &&
           ARRAY_PUSH(feed->runs, listed) &&
           ARRAY_PUSH(self->campaigns, run_text(&feed->texts, tag_or(run, TAG_CAMPAIGN, "")));
}

static wattif_status list_runs(struct stored_feed *self, const char *campaign, wattif_error *err)
{
    const struct pair where[] = {{"status", "ok"}, {"kind", "run"}, {TAG_CAMPAIGN, campaign}};
    struct run_filter filter = {.names = &self->feed->name,
                                .name_count = 1,
                                .where = where,
                                .where_count = COUNT_OF(where) - !(campaign && *campaign)};
    run_ids ids = {0};
    wattif_status status = store_find(self->store, &filter, &ids, err);
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        run_clear(&self->run);
        status = store_load(self->store, ids.items[i].text, DETAIL_SUMMARY, &self->run, err);
        if (status == WATTIF_OK && !list_run(self, &self->run)) {
            status = error_no_memory(err);
        }
    }
    free(ids.items);
    return status;
}

static void keep_newest(struct stored_feed *self)
{
    struct feed *feed = self->feed;
    size_t kept = 0;
    for (size_t i = 0; i < feed->runs.count; i++) {
        struct feed_run listed = feed->runs.items[i];
        const uint64_t *newest = map_find(&self->newest, (uintptr_t)listed.labels[NORC_SYSTEM]);
        if (newest && self->campaigns.items[*newest] == self->campaigns.items[i]) {
            feed->runs.items[kept++] = listed;
        }
    }
    feed->runs.count = kept;
}

// Its folder may have been removed.
static void load_plan(struct stored_feed *self)
{
    struct feed *feed = self->feed;
    size_t last = feed->runs.count - 1;
    while (last > 0 && feed->runs.items[last].is_quiet) {
        last--;
    }
    struct path folder = path_join(campaign_home(feed->name).text, self->campaigns.items[last]);
    if (plan_load(folder.text, &feed->plan, &(wattif_error){0}) != WATTIF_OK) {
        plan_clear(&feed->plan);
        return;
    }
    feed->missing_runs = plan_task_count(&feed->plan);
    for (size_t i = 0; feed->missing_runs > 0 && i < feed->runs.count; i++) {
        feed->missing_runs -= self->campaigns.items[i] == self->campaigns.items[last];
    }
}

static void note_flaw(struct stored_feed *self, const struct value *value)
{
    struct run *texts = &self->feed->texts;
    texts->is_out_of_memory |=
        value->source != SOURCE_UNAVAILABLE &&
        !map_put(&self->feed->estimated, (uintptr_t)run_text(texts, value->name), 1);
    struct run *flaws = &self->flaws;
    const char *why = value->source == SOURCE_UNAVAILABLE
                          ? joined(flaws, "not counted", ": ", value->note)
                          : "estimated in some runs, which adds scatter";
    const char *names = run_fact(flaws, "", why);
    if (!text_ends_with(value->name, OUTSIDE_MPI) &&
        !(names && list_has_name(names, value->name)) &&
        !study_is_optional(&self->feed->plan, value->name)) {
        run_set_fact(flaws, "", why, joined(flaws, names, ", ", value->name));
    }
}

// Of the run that was read last.
static bool has_other_command(struct stored_feed *self, const struct feed_run *listed)
{
    struct run *texts = &self->feed->texts;
    const char *cell = "";
    for (int i = 0; i < NORC_DIMENSIONS; i++) {
        cell = i == NORC_NOISE ? cell : joined(texts, cell, "/", listed->labels[i]);
    }
    const char *command = "";
    for (size_t i = 0; i < self->run.command.count; i++) {
        command = joined(texts, command, " ", self->run.command.items[i]);
    }
    const uint64_t *first = map_find(&self->commands, (uintptr_t)cell);
    if (!first) {
        texts->is_out_of_memory |= !map_put(&self->commands, (uintptr_t)cell, (uintptr_t)command);
    }
    return first && *first != (uintptr_t)command;
}

static wattif_status list_counters(struct stored_feed *self, wattif_error *err)
{
    struct feed *feed = self->feed;
    wattif_status status = WATTIF_OK;
    bool has_mixed_commands = false;
    for (size_t i = 0; status == WATTIF_OK && i < feed->runs.count; i++) {
        struct feed_run *listed = &feed->runs.items[i];
        listed->counters = "";
        run_clear(&self->run);
        status = store_load(self->store, listed->name, DETAIL_SUMMARY, &self->run, err);
        has_mixed_commands |= has_other_command(self, listed);
        for (size_t j = 0; j < self->run.values.count; j++) {
            const struct value *value = &self->run.values.items[j];
            if (is_counter(self, value)) {
                listed->counters = joined(&feed->texts, listed->counters, ",", value->name);
                if (value->source != SOURCE_MEASURED) {
                    note_flaw(self, value);
                }
            }
        }
    }
    if (has_mixed_commands) {
        notes_add(&feed->warnings,
                  "runs of different commands are compared as if they were the same; "
                  "give them other names or parameters");
    }
    for (size_t i = 0; i < self->flaws.facts.count; i++) {
        struct fact flaw = self->flaws.facts.items[i];
        notes_add(&feed->warnings, "%s: %s", flaw.text, flaw.key);
    }
    return status == WATTIF_OK && feed->texts.is_out_of_memory ? error_no_memory(err) : status;
}

static wattif_status begin(struct feed *feed, struct store *store, const char *name,
                           wattif_error *err)
{
    static const struct feed_kind kind = {"run", WALL_TIME, load, close_feed};
    struct stored_feed *self = calloc(1, sizeof *self);
    if (!self) {
        return error_no_memory(err);
    }
    feed->kind = &kind;
    feed->self = self;
    feed->name = run_text(&feed->texts, name);
    feed->is_stored = true;
    self->feed = feed;
    self->store = store;
    return WATTIF_OK;
}

static wattif_status finish(struct stored_feed *self, bool keeps_newest, wattif_error *err)
{
    if (self->newest.count == 0) {
        return error_set(err, WATTIF_EINPUT,
                         "no run of '%s' ended well beside noise; 'wattif noise study' makes some",
                         self->feed->name);
    }
    load_plan(self);
    if (keeps_newest) {
        keep_newest(self);
    }
    return list_counters(self, err);
}

wattif_status feed_open_stored(struct feed *feed, struct store *store, const char *name,
                               const char *campaign, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    if ((status = begin(feed, store, name, err)) != WATTIF_OK ||
        (status = store_check_name(store, name, err)) != WATTIF_OK ||
        (status = list_runs(feed->self, campaign, err)) != WATTIF_OK) {
        return status;
    }
    return finish(feed->self, !campaign, err);
}

wattif_status feed_open_among(struct feed *feed, struct store *store, const char *name,
                              const struct run *runs, size_t run_count, wattif_error *err)
{
    wattif_status status = begin(feed, store, name, err);
    for (const struct run *run = runs; status == WATTIF_OK && run < runs + run_count; run++) {
        if (strcmp(run->name, name) == 0 && !list_run(feed->self, run)) {
            status = error_no_memory(err);
        }
    }
    return status == WATTIF_OK ? finish(feed->self, true, err) : status;
}
