// SPDX-License-Identifier: BSD-3-Clause
// Adding runs to the tables, and removing them.
#include <stdlib.h>

#include "store/database.h"
#include "store/run_json.h"

static void insert_lines(struct store *store, int64_t key, const char *kind,
                         const char *const *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sql_run(store, "INSERT INTO line VALUES (?, ?, ?, ?)", "ktzt", key, kind, i, lines[i]);
    }
}

static void insert_labels(struct store *store, int64_t key, const char *kind, const pairs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        sql_run(store, "INSERT INTO label VALUES (?, ?, ?, ?, ?)", "ktztt", key, kind, i,
                list->items[i].key, list->items[i].text);
    }
}

static void insert_values(struct store *store, int64_t key, const struct run *run)
{
    const char *covers = run_fact(run, "", FACT_COVERS);
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        struct scope scope = value->scope;
        if (scope_is_whole_run(scope)) {
            sql_run(store, "INSERT INTO total VALUES (?, ?, ?, ?, ?, ?, ?)", "kzwrtww", key, i,
                    value->name, value->number, source_names[value->source], value->note,
                    metric_is_metered(value->name) && covers ? covers : "");
        } else {
            sql_run(store, "INSERT INTO detail VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    "kzwsstwwrtw", key, i, scope.host, scope.rank, scope.thread,
                    part_kind_names[scope.kind], scope.part, value->name, value->number,
                    source_names[value->source], value->note);
        }
    }
    for (size_t i = 0; i < run->facts.count; i++) {
        const struct fact *fact = &run->facts.items[i];
        sql_run(store, "INSERT INTO fact VALUES (?, ?, ?, ?, ?)", "kzwww", key, i, fact->host,
                fact->key, fact->text);
    }
}

static void insert_timelines(struct store *store, int64_t key, const struct run *run)
{
    for (size_t i = 0; i < run->series.count; i++) {
        const struct run_series *series = &run->series.items[i];
        sql_run(store, "INSERT INTO series VALUES (?, ?, ?, ?, ?)", "kzwww", key, i, series->host,
                series->device, series->name);
        for (size_t j = 0; j < series->points.count; j++) {
            struct point point = series->points.items[j];
            sql_run(store, "INSERT INTO point VALUES (?, ?, ?, ?, ?, ?)", "kzzrrr", key, i, j,
                    point.seconds, point.mean, point.peak);
        }
    }
    for (size_t i = 0; i < run->spans.count; i++) {
        struct span span = run->spans.items[i];
        sql_run(store, "INSERT INTO span VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "kzwsstwrr", key, i,
                span.scope.host, span.scope.rank, span.scope.thread,
                part_kind_names[span.scope.kind], span.scope.part, span.start_seconds,
                span.end_seconds);
    }
}

static void insert_attachments(struct store *store, int64_t key, const pairs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        sql_run(store, "INSERT INTO attachment VALUES (?, ?, ?, ?)", "kztt", key, i,
                list->items[i].key, list->items[i].text);
    }
}

static int64_t key_of(struct store *store, const char *id)
{
    return sql_integer(store, sql_query(store, "SELECT run FROM run WHERE id = ?", "t", id));
}

bool insert_run(struct store *store, const struct run *run)
{
    if (store->claim.is_held && !claim_renew(&store->claim)) {
        sql_check(store, SQLITE_BUSY);
    }
    if (key_of(store, run->id) || store->status != WATTIF_OK) {
        return false;
    }
    char *command = run_command_line(run);
    if (!command) {
        transaction_fail(store, WATTIF_ENOMEM, "out of memory");
        return false;
    }
    sql_run(store, "INSERT INTO run VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "tttttrtite",
            run->id, run->batch, run->kind, run->name, run->host, run->started_seconds,
            run_status_names[run->status], run->exit_status, command, run->trace);
    free(command);
    int64_t key = sqlite3_last_insert_rowid(store->db);
    insert_lines(store, key, "argument", run->command.items, run->command.count);
    insert_lines(store, key, "warning", (const char *const *)run->notes.lines.items,
                 run->notes.lines.count);
    insert_labels(store, key, "parameter", &run->parameters);
    insert_labels(store, key, "tag", &run->tags);
    insert_values(store, key, run);
    insert_timelines(store, key, run);
    insert_attachments(store, key, &run->attachments);
    map_clear(&store->terms);
    return true;
}

void merge_run(struct store *store, const struct run *run)
{
    if (!sql_integer(store, sql_query(store, "SELECT 1 FROM removed WHERE id = ?", "t", run->id))) {
        insert_run(store, run);
    }
}

wattif_status store_remove(struct store *store, const run_ids *ids, wattif_error *err)
{
    static const char *const deletions[] = {
        "DELETE FROM run WHERE run = ?",    "DELETE FROM line WHERE run = ?",
        "DELETE FROM label WHERE run = ?",  "DELETE FROM total WHERE run = ?",
        "DELETE FROM detail WHERE run = ?", "DELETE FROM fact WHERE run = ?",
        "DELETE FROM series WHERE run = ?", "DELETE FROM point WHERE run = ?",
        "DELETE FROM span WHERE run = ?",   "DELETE FROM attachment WHERE run = ?",
    };
    transaction_write(store);
    for (size_t i = 0; i < ids->count; i++) {
        int64_t key = key_of(store, ids->items[i].text);
        for (size_t j = 0; j < COUNT_OF(deletions); j++) {
            sql_run(store, deletions[j], "k", key);
        }
        sql_run(store, "INSERT OR IGNORE INTO removed VALUES (?)", "t", ids->items[i].text);
    }
    return transaction_end(store, err);
}
