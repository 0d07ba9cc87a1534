// SPDX-License-Identifier: BSD-3-Clause
// Reading one run from the tables.
#include <stdlib.h>

#include "store/database.h"
#include "store/run_words.h"

#define TERM(column) "(SELECT text FROM term WHERE term = x." #column ")"
#define SCOPE TERM(host) ", rank, thread, kind, " TERM(part)
#define VALUE TERM(name) ", number, source, " TERM(note)
#define ROWS_OF(table) " FROM " #table " x WHERE run = ? ORDER BY position"

enum { SCOPE_COLUMNS = 5 };

// Later versions add words without changing the schema. False for one of those.
static bool is_known(struct run *run, const char *word, const char *const *words, int count,
                     int *index)
{
    *index = word_index(word, words, count);
    if (*index == count) {
        notes_add(&run->notes, "what is marked '%s' was left out: only a newer wattif knows it",
                  word);
    }
    return *index < count;
}

static int32_t column_index(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? SCOPE_ALL
                                                           : sqlite3_column_int(row, column);
}

static bool load_scope(sqlite3_stmt *row, struct run *run, struct scope *scope)
{
    int kind = 0;
    if (!is_known(run, column_text(row, 3), part_kind_names, PART_KINDS, &kind)) {
        return false;
    }
    *scope = (struct scope){column_text(row, 0), column_index(row, 1), column_index(row, 2),
                            (enum part_kind)kind, column_text(row, 4)};
    return true;
}

static void load_value(sqlite3_stmt *row, int first, struct scope scope, struct run *run)
{
    int source = 0;
    if (is_known(run, column_text(row, first + 2), source_names, SOURCES, &source)) {
        run_put(run, (struct value){scope, column_text(row, first), column_number(row, first + 1),
                                    (enum source)source, column_text(row, first + 3)});
    }
}

// Gives its key.
static int64_t load_heading(struct store *store, const char *id, struct run *run)
{
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT run, batch, kind, name, host, started_seconds, status,"
                                  " exit_status, trace FROM run WHERE id = ?",
                                  "t", id);
    if (!sql_next(store, row)) {
        transaction_fail(store, WATTIF_EINPUT, "the store %s has no run %s", store->path.text, id);
        return 0;
    }
    if (!id_read(id, run->id) || !id_read(column_text(row, 1), run->batch)) {
        sql_check(store, SQLITE_CORRUPT);
    }
    run->kind = run_text(run, column_text(row, 2));
    run->name = run_text(run, column_text(row, 3));
    run->host = run_text(run, column_text(row, 4));
    run->started_seconds = sqlite3_column_double(row, 5);
    int status = 0;
    run->status = is_known(run, column_text(row, 6), run_status_names, RUN_STATUSES, &status)
                      ? (enum run_status)status
                      : RUN_FAILED;
    run->exit_status = sqlite3_column_int(row, 7);
    run->trace = run_text(run, column_text(row, 8));
    return sqlite3_column_int64(row, 0);
}

static void load_labels(struct store *store, int64_t key, struct run *run)
{
    sqlite3_stmt *rows = sql_query(
        store, "SELECT kind, text FROM line WHERE run = ? ORDER BY kind, position", "k", key);
    while (sql_next(store, rows)) {
        if (strcmp(column_text(rows, 0), "argument") == 0) {
            run_add_word(run, column_text(rows, 1));
        } else {
            notes_add(&run->notes, "%s", column_text(rows, 1));
        }
    }
    rows = sql_query(
        store, "SELECT kind, key, text FROM label WHERE run = ? ORDER BY kind, position", "k", key);
    while (sql_next(store, rows)) {
        pairs *list =
            strcmp(column_text(rows, 0), "parameter") == 0 ? &run->parameters : &run->tags;
        run_set_pair(run, list, column_text(rows, 1), column_text(rows, 2));
    }
}

static void load_values(struct store *store, int64_t key, enum run_detail detail, struct run *run)
{
    sqlite3_stmt *rows = sql_query(store, "SELECT " VALUE ROWS_OF(total), "k", key);
    while (sql_next(store, rows)) {
        load_value(rows, 0, WHOLE_RUN, run);
    }
    rows = sql_query(store,
                     "SELECT " TERM(host) ", " TERM(key) ", " TERM(
                         text) " FROM fact x"
                               " WHERE run = ? AND (? OR host IS NULL) ORDER BY position",
                     "ki", key, detail > DETAIL_SUMMARY);
    while (sql_next(store, rows)) {
        run_set_fact(run, column_text(rows, 0), column_text(rows, 1), column_text(rows, 2));
    }
    if (detail == DETAIL_SUMMARY) {
        return;
    }
    rows = sql_query(store, "SELECT " SCOPE ", " VALUE ROWS_OF(detail), "k", key);
    for (struct scope scope; sql_next(store, rows);) {
        if (load_scope(rows, run, &scope)) {
            load_value(rows, SCOPE_COLUMNS, scope, run);
        }
    }
}

static void load_series(struct store *store, int64_t key, struct run *run)
{
    ARRAY(struct point) points = {0};
    sqlite3_stmt *series = sql_query(
        store, "SELECT position, " TERM(host) ", " TERM(device) ", " TERM(name) ROWS_OF(series),
        "k", key);
    while (sql_next(store, series)) {
        sqlite3_stmt *rows =
            sql_query(store,
                      "SELECT seconds, mean, peak FROM point WHERE run = ? AND series = ?"
                      " ORDER BY position",
                      "ki", key, sqlite3_column_int(series, 0));
        for (points.count = 0; sql_next(store, rows);) {
            struct point point = {column_number(rows, 0), column_number(rows, 1),
                                  column_number(rows, 2)};
            run->is_out_of_memory |= !ARRAY_PUSH(points, point);
        }
        run_add_series(run, column_text(series, 1), column_text(series, 2), column_text(series, 3),
                       points.items, points.count);
    }
    free(points.items);
}

static void load_spans(struct store *store, int64_t key, struct run *run)
{
    sqlite3_stmt *rows =
        sql_query(store, "SELECT " SCOPE ", start_seconds, end_seconds" ROWS_OF(span), "k", key);
    for (struct scope scope; sql_next(store, rows);) {
        if (load_scope(rows, run, &scope)) {
            run_add_span(run, (struct span){scope, column_number(rows, SCOPE_COLUMNS),
                                            column_number(rows, SCOPE_COLUMNS + 1)});
        }
    }
}

static void load_attachments(struct store *store, int64_t key, struct run *run)
{
    sqlite3_stmt *rows = sql_query(store, "SELECT name, json" ROWS_OF(attachment), "k", key);
    while (sql_next(store, rows)) {
        run_attach(run, column_text(rows, 0), column_text(rows, 1));
    }
}

wattif_status store_load(struct store *store, const char *id, enum run_detail detail,
                         struct run *run, wattif_error *err)
{
    transaction_read(store);
    int64_t key = load_heading(store, id, run);
    load_labels(store, key, run);
    load_values(store, key, detail, run);
    if (detail == DETAIL_ALL) {
        load_series(store, key, run);
        load_spans(store, key, run);
        load_attachments(store, key, run);
    }
    if (run->is_out_of_memory) {
        transaction_fail(store, WATTIF_ENOMEM, "out of memory");
    }
    return transaction_end(store, err);
}
