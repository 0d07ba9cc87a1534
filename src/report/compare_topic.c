// SPDX-License-Identifier: BSD-3-Clause
// What `wattif compare` says of each pair among the newest runs, since the page cannot ask it.
#include <stdlib.h>
#include <string.h>

#include "analyse/comparison.h"
#include "campaign/tune/result.h"
#include "noise/sampler.h"
#include "report/bounds.h"
#include "report/run_sets.h"

// A side is a run with its repetitions. The pairs grow with the square of their number.
enum { MOST_SIDES = 24, FIRST_OF_A_NAME = 2, MOST_RUNS = 1000, MOST_RATIOS = 6000 };
enum { MOST_FACTS = 80 };

struct sides {
    runs items[MOST_SIDES]; // shallow copies of the source's runs
    const struct run *newest[MOST_SIDES];
    size_t count;
    size_t run_count;
    size_t ratio_count; // at most
};

static const char *batch_of(const struct run *run, struct run *texts)
{
    (void)texts;
    return strcmp(run->kind, TUNING_KIND) == 0 || strcmp(run->kind, SAMPLE_KIND) == 0 ? NULL
                                                                                      : run->batch;
}

static bool has_room(const struct sides *sides, const run_set *batch, size_t most_of_its_name)
{
    const struct run *newest = run_set_newest(batch);
    if (sides->count == MOST_SIDES || sides->run_count + batch->count > MOST_RUNS ||
        sides->ratio_count + sides->count * newest->values.count > MOST_RATIOS) {
        return false;
    }
    size_t namesakes = 0;
    for (size_t i = 0; i < sides->count; i++) {
        if (sides->newest[i] == newest) {
            return false;
        }
        namesakes += strcmp(sides->newest[i]->name, newest->name) == 0;
    }
    return namesakes < most_of_its_name;
}

// The newest few of each name come first, so that one sweep does not take all the room.
static bool choose_sides(const run_sets *batches, struct sides *sides)
{
    static const size_t limits[] = {FIRST_OF_A_NAME, MOST_SIDES};
    bool ok = true;
    for (size_t pass = 0; pass < COUNT_OF(limits); pass++) {
        for (size_t b = 0; ok && b < batches->count; b++) {
            const run_set *batch = &batches->items[b];
            if (!has_room(sides, batch, limits[pass])) {
                continue;
            }
            sides->run_count += batch->count;
            sides->ratio_count += sides->count * run_set_newest(batch)->values.count;
            sides->newest[sides->count] = run_set_newest(batch);
            runs *side = &sides->items[sides->count++];
            for (size_t i = 0; ok && i < batch->count; i++) {
                ok = ARRAY_PUSH(*side, *batch->items[i]);
            }
        }
    }
    return ok;
}

// Those of the run and of its first host, which a summary lacks.
static wattif_status read_facts(struct store *store, const char *id, json_t *facts,
                                wattif_error *err)
{
    struct run run = {0};
    wattif_status status = store_load(store, id, DETAIL_VALUES, &run, err);
    const char *host = "";
    for (size_t i = 0; i < run.facts.count && json_array_size(facts) < MOST_FACTS; i++) {
        struct fact fact = run.facts.items[i];
        host = *host ? host : fact.host;
        if (!*fact.host || strcmp(fact.host, host) == 0) {
            json_array_append_new(facts,
                                  json_pack("[o, o]", json_text(fact.key), json_text(fact.text)));
        }
    }
    run_clear(&run);
    return status;
}

// Where the metric is in a side's list of {name, median}, which gains it if need be.
static json_int_t place_of(json_t *side, const struct difference *metric, int which)
{
    json_t *metrics = json_object_get(side, "metrics");
    json_t *name = json_text(metric->name);
    size_t place = 0;
    while (place < json_array_size(metrics) &&
           !json_equal(json_object_get(json_array_get(metrics, place), "name"), name)) {
        place++;
    }
    if (place == json_array_size(metrics)) {
        json_array_append_new(metrics, json_pack("{s:O, s:o}", "name", name, "median",
                                                 json_number_or_null(metric->medians[which])));
    }
    json_decref(name);
    return (json_int_t)place;
}

// The other way round, the ratios are the inverses, but the warnings have other words.
static json_t *pair_as_json(const struct sides *sides, json_t *listed, size_t first, size_t second)
{
    struct comparison forth = {0};
    struct comparison back = {0};
    bool ok = compare_runs(&sides->items[first], &sides->items[second], &forth) &&
              compare_runs(&sides->items[second], &sides->items[first], &back);
    json_t *ratios = ok ? json_array() : NULL;
    for (size_t i = 0; ratios && i < forth.metrics.count; i++) {
        const struct difference *metric = &forth.metrics.items[i];
        place_of(json_array_get(listed, second), metric, 1);
        json_array_append_new(ratios, json_pack("[I, o, o, o, s, s, s]",
                                                place_of(json_array_get(listed, first), metric, 0),
                                                json_number_or_null(metric->ratio.middle),
                                                json_number_or_null(metric->ratio.low),
                                                json_number_or_null(metric->ratio.high),
                                                verdict_names[metric->verdict], metric->why_unclear,
                                                source_names[metric->source]));
    }
    json_t *pair = json_pack("{s:o, s:[o, o]}", "ratios", ratios, "warnings",
                             json_notes(&forth.notes), json_notes(&back.notes));
    comparison_clear(&forth);
    comparison_clear(&back);
    return pair;
}

// A side's `pairs` are those with each side before it, which is their second.
static wattif_status add_side(struct store *store, const struct sides *sides, size_t index,
                              json_t *listed, wattif_error *err)
{
    const runs *side = &sides->items[index];
    const struct run *newest = sides->newest[index];
    json_t *facts = json_array();
    json_t *partners = json_array();
    json_t *object =
        json_pack("{s:o, s:I, s:[], s:o, s:o}", "run", bounded_summary(newest), "runs",
                  (json_int_t)side->count, "metrics", "facts", facts, "pairs", partners);
    bool ok = json_array_append_new(listed, object) == 0;
    for (size_t other = 0; ok && other < index; other++) {
        ok = json_array_append_new(partners, pair_as_json(sides, listed, index, other)) == 0;
    }
    return ok ? read_facts(store, newest->id, facts, err) : error_no_memory(err);
}

static wattif_status gather(const struct topic_source *source, json_t *topics, wattif_error *err)
{
    run_sets batches = {0};
    struct sides sides = {0};
    json_t *listed = json_array();
    wattif_status status =
        run_sets_of_source(source, batch_of, &batches) && choose_sides(&batches, &sides)
            ? WATTIF_OK
            : error_no_memory(err);
    for (size_t i = 0; status == WATTIF_OK && i < sides.count; i++) {
        status = add_side(source->store, &sides, i, listed, err);
    }
    if (status == WATTIF_OK && sides.count > 1 &&
        json_array_append_new(topics, json_pack("{s:s, s:s, s:O, s:I}", "name", "Two runs", "id",
                                                "runs", "sides", listed, "left_out",
                                                (json_int_t)(batches.count - sides.count))) != 0) {
        status = error_no_memory(err);
    }
    json_decref(listed);
    for (size_t i = 0; i < sides.count; i++) {
        free(sides.items[i].items);
    }
    run_sets_clear(&batches);
    return status;
}

const struct topic_kind compare_topic = {"compare", gather};
