// SPDX-License-Identifier: BSD-3-Clause
// The topic of a noise study: its ranking, and the sums for its violins and its heat table.
#include <string.h>

#include "campaign/ranking/ranking_json.h"
#include "noise/pattern.h"
#include "report/run_sets.h"
#include "report/study_tallies.h"

enum { MOST_STUDIES = 20, STUDY_BYTES = 1 << 20, ALL_STUDIES_BYTES = 3 << 20 };
enum { KEPT_BYTES = 64 << 20 }; // a study is ranked once for each pattern, and more

enum { MOST_SKIPPED_NAMED = 5, NORC_PATH_PARTS = 7 }; // from the benchmark to the profile

// The page may be mailed, so it leaves out the folders above NORC's own.
static void tell_skipped(struct feed *feed, const char *run, const char *why)
{
    const char *tail = run + strlen(run);
    for (int slashes = 0; tail > run && (slashes += tail[-1] == '/') < NORC_PATH_PARTS;) {
        tail--;
    }
    if (feed->skipped.count < MOST_SKIPPED_NAMED) {
        notes_add(&feed->warnings, "skipped %s: %s", tail, why);
    }
}

static void count_skipped(const struct feed *feed, struct notes *notes)
{
    if (feed->skipped.count > 0) {
        notes_add(notes, "skipped %zu of %zu %ss; 'wattif noise rank' names them all",
                  feed->skipped.count, feed->runs.count, feed->kind->noun);
    }
}

static json_t *estimated_json(struct feed *feed, const struct noise_ranking *ranking)
{
    json_t *names = json_array();
    for (size_t i = 0; i < ranking->counters.count; i++) {
        const char *name = run_text(&feed->texts, ranking->counters.items[i].name);
        if (map_find(&feed->estimated, (uintptr_t)name)) {
            json_array_append_new(names, json_text(name));
        }
    }
    return names;
}

static wattif_status add_ranking(struct feed *feed, json_t *topic, size_t *spent_bytes,
                                 wattif_error *err)
{
    struct noise_options options = {.tolerance = FEED_TOLERANCE_PERCENT / 100,
                                    .wall_time = feed->kind->wall_time};
    struct noise_ranking ranking = {0};
    wattif_status status = feed_choose(feed, NULL)
                               ? noise_rank(feed_source(feed), &options, &ranking, err)
                               : error_no_memory(err);
    for (size_t i = 0; i < feed->warnings.lines.count; i++) {
        notes_add(&ranking.warnings, "%s", feed->warnings.lines.items[i]);
    }
    count_skipped(feed, &ranking.warnings);
    if (status == WATTIF_OK) {
        size_t bytes = MIN(STUDY_BYTES, ALL_STUDIES_BYTES - MIN(*spent_bytes, ALL_STUDIES_BYTES));
        json_t *more = json_pack(
            "{s:f, s:I, s:I, s:o, s:o}", "tolerance", options.tolerance, "cell_count",
            (json_int_t)ranking.cell_count, "missing_runs", (json_int_t)feed->missing_runs,
            "estimated", estimated_json(feed, &ranking), "tallies", study_tallies(feed, &bytes));
        *spent_bytes += bytes;
        if (json_object_update_new(topic, more) != 0 ||
            json_object_update_new(topic, noise_ranking_json(&ranking)) != 0) {
            status = error_no_memory(err);
        }
    }
    noise_ranking_clear(&ranking);
    return status;
}

// One without a noisy run that ended well gets no `ranking`.
static wattif_status add_study(const struct topic_source *source, const char *name, json_t *topics,
                               size_t *spent_bytes, wattif_error *err)
{
    json_t *topic = json_pack("{s:o}", "name", json_text(name));
    if (json_array_append_new(topics, topic) != 0) {
        return error_no_memory(err);
    }
    struct feed feed = {.tell_skipped = tell_skipped, .spare_bytes = KEPT_BYTES};
    wattif_status status =
        feed_open_among(&feed, source->store, name, source->runs, source->run_count, err);
    if (status == WATTIF_OK) {
        status = add_ranking(&feed, topic, spent_bytes, err);
    }
    feed_clear(&feed);
    return status == WATTIF_EINPUT ? WATTIF_OK : status;
}

static wattif_status add_norc_study(const struct topic_source *source, json_t *topics,
                                    size_t *spent_bytes, wattif_error *err)
{
    const char *path = source->norc_path;
    json_t *topic = json_pack("{s:o}", "name", json_text(path));
    if (json_array_append_new(topics, topic) != 0) {
        return error_no_memory(err);
    }
    struct feed feed = {.tell_skipped = tell_skipped, .spare_bytes = KEPT_BYTES};
    wattif_status status = feed_open_norc(&feed, path, err);
    if (status == WATTIF_OK) {
        status = add_ranking(&feed, topic, spent_bytes, err);
        count_skipped(&feed, source->notes);
    }
    feed_clear(&feed);
    if (status == WATTIF_OK && json_array_size(json_object_get(topic, "ranking")) == 0) {
        return error_set(err, WATTIF_EINPUT,
                         "%s has no profile that can be read; 'wattif noise rank' on it says why",
                         path);
    }
    return status;
}

static const char *study_of(const struct run *run, struct run *texts)
{
    (void)texts;
    return strcmp(run->kind, "run") == 0 && pairs_find(&run->tags, NOISE_TAG) ? run->name : NULL;
}

static wattif_status gather(const struct topic_source *source, json_t *topics, wattif_error *err)
{
    run_sets studies = {0};
    size_t spent_bytes = 0;
    wattif_status status =
        run_sets_of_source(source, study_of, &studies) ? WATTIF_OK : error_no_memory(err);
    for (size_t i = 0; status == WATTIF_OK && i < MIN(studies.count, MOST_STUDIES); i++) {
        status = add_study(source, studies.items[i].items[0]->name, topics, &spent_bytes, err);
    }
    topics_tell_left_out(topics, studies.count - json_array_size(topics));
    run_sets_clear(&studies);
    if (status == WATTIF_OK && source->norc_path) {
        status = add_norc_study(source, topics, &spent_bytes, err);
    }
    return status;
}

const struct topic_kind study_topic = {"study", gather};
