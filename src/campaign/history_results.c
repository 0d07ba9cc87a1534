// SPDX-License-Identifier: BSD-3-Clause
// Reading what `history --check` judges: each run's value, and what makes it like another.
// Loading whole runs is slow. So a sample of them tells which parameters there are, and each of
// those is then read for all runs at once.
#include "campaign/history_results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/metrics.h"
#include "campaign/sweep/plan.h"

enum { NEWEST_SAMPLED = 48, OLDER_SAMPLED = 48, MOST_FAILURES = 1000 };

struct row {
    struct run_id id;
    struct result result;
};

struct reader {
    const struct history_query *query;
    ARRAY(struct row) rows;
    struct run texts; // its parameters are the keys that were seen
    const char *key;  // that is being read
    size_t next;
};

static const char *joined(struct reader *reader, const char *variant, const char *key,
                          const char *text)
{
    if (!text || !*text) {
        return variant;
    }
    char *longer = text_format("%s%s%s=%s", variant, *variant ? " " : "", key, text);
    reader->texts.is_out_of_memory |= !longer;
    variant = run_text(&reader->texts, longer ? longer : "");
    free(longer);
    return variant;
}

// Groups that are sizes or counts are not each other's peers.
static const char *with_parameter(struct reader *reader, const char *variant, const char *key,
                                  const char *text)
{
    bool is_quantity = text && strspn(text, "0123456789") > 0 && strcmp(key, "host") != 0 &&
                       strcmp(key, "node") != 0;
    return strcmp(key, reader->query->by) == 0 && !is_quantity ? variant
                                                               : joined(reader, variant, key, text);
}

static void take_value(void *context, const struct metric_row *found)
{
    struct reader *reader = context;
    const char *variant = joined(reader, found->source == SOURCE_PREDICTED ? "predicted" : "",
                                 "meters", found->covers);
    struct row row = {.result = {run_text(&reader->texts, found->group), variant, "",
                                 found->started_seconds, found->number}};
    memcpy(row.id.text, found->id, strnlen(found->id, RUN_ID_LENGTH));
    reader->texts.is_out_of_memory |= !ARRAY_PUSH(reader->rows, row);
}

static void take_label(void *context, const struct metric_row *found)
{
    struct reader *reader = context;
    // Runs may have come or gone since the values were read.
    for (size_t i = reader->next;
         i < reader->rows.count &&
         reader->rows.items[i].result.started_seconds <= found->started_seconds;
         i++) {
        struct result *result = &reader->rows.items[i].result;
        if (strcmp(reader->rows.items[i].id.text, found->id) == 0) {
            if (reader->key) {
                result->variant =
                    with_parameter(reader, result->variant, reader->key, found->group);
            } else {
                result->campaign = run_text(&reader->texts, found->group);
            }
            reader->next = i + 1;
            return;
        }
    }
}

// Of the runs whose values were read. A NULL key means their campaign.
static wattif_status read_label(struct reader *reader, const char *key, wattif_error *err)
{
    struct run_filter filter = reader->query->filter;
    filter.newest = 0;
    filter.since_seconds = reader->rows.items[0].result.started_seconds;
    reader->key = key;
    reader->next = 0;
    return store_metric(reader->query->store, &filter, reader->query->metric,
                        key ? key : TAG_CAMPAIGN, take_label, reader, err);
}

static void note_keys(struct reader *reader, const struct run *run)
{
    for (size_t i = 0; i < run->parameters.count; i++) {
        run_set_pair(&reader->texts, &reader->texts.parameters, run->parameters.items[i].key, "");
    }
}

static wattif_status read_labels(struct reader *reader, wattif_error *err)
{
    size_t count = reader->rows.count;
    bool has_campaigns = false;
    wattif_status status = WATTIF_OK;
    for (size_t age = 0; status == WATTIF_OK && age < count;
         age += age < NEWEST_SAMPLED ? 1 : count / OLDER_SAMPLED + 1) {
        struct run run = {0};
        status = store_load(reader->query->store, reader->rows.items[count - 1 - age].id.text,
                            DETAIL_SUMMARY, &run, err);
        note_keys(reader, &run);
        has_campaigns |= pairs_find(&run.tags, TAG_CAMPAIGN) != NULL;
        run_clear(&run);
    }
    for (size_t i = 0; status == WATTIF_OK && i < reader->texts.parameters.count; i++) {
        status = read_label(reader, reader->texts.parameters.items[i].key, err);
    }
    return status == WATTIF_OK && has_campaigns ? read_label(reader, NULL, err) : status;
}

static const char *label_of(const struct run *run, const char *key)
{
    const char *text = strcmp(key, "host") == 0 ? run->host : pairs_find(&run->parameters, key);
    text = text ? text : pairs_find(&run->tags, key);
    return text ? text : "";
}

static void add_failure(struct reader *reader, const struct run *run, struct rounds *rounds)
{
    const char *covers = metric_covers(run, reader->query->metric);
    const char *variant =
        joined(reader, strcmp(run->kind, "replay") == 0 ? "predicted" : "", "meters", covers);
    note_keys(reader, run);
    for (size_t i = 0; i < reader->texts.parameters.count; i++) {
        const char *key = reader->texts.parameters.items[i].key;
        variant = with_parameter(reader, variant, key, label_of(run, key));
    }
    rounds_add(rounds, (struct result){label_of(run, reader->query->by), variant,
                                       label_of(run, TAG_CAMPAIGN), run->started_seconds, NAN});
}

// Only recent failures matter: those since the round before the newest.
static wattif_status read_failures(struct reader *reader, struct rounds *rounds, wattif_error *err)
{
    struct run_filter filter = reader->query->filter;
    struct pair *where = calloc(filter.where_count + 1, sizeof *where);
    if (!where) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < filter.where_count; i++) {
        where[i] = filter.where[i];
    }
    filter.where = where;
    filter.where_count++;
    filter.newest = MOST_FAILURES;
    filter.since_seconds =
        fmax(filter.since_seconds, rounds->newest_seconds - rounds->rhythm_seconds);
    run_ids ids = {0};
    wattif_status status = WATTIF_OK;
    for (size_t i = RUN_OK + 1; status == WATTIF_OK && i < RUN_STATUSES; i++) {
        where[filter.where_count - 1] = (struct pair){"status", run_status_names[i]};
        status = store_find(reader->query->store, &filter, &ids, err);
    }
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        struct run run = {0};
        status = store_load(reader->query->store, ids.items[i].text, DETAIL_SUMMARY, &run, err);
        if (status == WATTIF_OK && run.status != RUN_OK) {
            add_failure(reader, &run, rounds);
        }
        run_clear(&run);
    }
    if (status == WATTIF_OK && ids.count > 0 && !rounds_finish(rounds)) {
        status = error_no_memory(err);
    }
    free(ids.items);
    free(where);
    return status;
}

wattif_status history_results_read(const struct history_query *query, struct rounds *rounds,
                                   wattif_error *err)
{
    struct reader reader = {.query = query};
    wattif_status status = store_metric(query->store, &query->filter, query->metric, query->by,
                                        take_value, &reader, err);
    if (status == WATTIF_OK) {
        status = read_labels(&reader, err);
    }
    for (size_t i = 0; i < reader.rows.count; i++) {
        rounds_add(rounds, reader.rows.items[i].result);
    }
    if (status == WATTIF_OK) {
        status = rounds_finish(rounds) ? read_failures(&reader, rounds, err) : error_no_memory(err);
    }
    if (status == WATTIF_OK && reader.texts.is_out_of_memory) {
        status = error_no_memory(err);
    }
    free(reader.rows.items);
    run_clear(&reader.texts);
    return status;
}
