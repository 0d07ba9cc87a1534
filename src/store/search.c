// SPDX-License-Identifier: BSD-3-Clause
// Finding runs by a filter or a word, and one metric of many runs.
#include <stdio.h>
#include <stdlib.h>

#include "store/database.h"
#include "store/run_words.h"

// A shorter start of an id is too easily a slip.
enum { LEAST_ID_DIGITS = 4 };

// SQL that is put together from constants, with the texts for its question marks.
struct query {
    sqlite3_str *sql;
    ARRAY(const char *) texts;
    bool is_out_of_memory;
};

// Adds SQL that has one question mark, or none if `text` is NULL.
static void add(struct query *query, const char *sql, const char *text)
{
    sqlite3_str_appendall(query->sql, sql);
    query->is_out_of_memory |= text && !ARRAY_PUSH(query->texts, text);
}

static void add_condition(struct query *query, struct pair where)
{
    static const char *const columns[] = {"name", "host", "kind", "status", "id", "batch"};
    add(query, " AND (", NULL);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (strcmp(where.key, columns[i]) == 0) {
            add(query, label_format("run.%s = ? OR ", columns[i]).text, where.text);
        }
    }
    // The plus keeps SQLite on an index by time, where it can stop after the newest.
    add(query, "+run.run IN (SELECT run FROM label WHERE key = ?", where.key);
    add(query, " AND text = ?))", where.text);
}

static void add_filter(struct query *query, const struct run_filter *filter)
{
    add(query, " WHERE 1", NULL);
    for (size_t i = 0; i < filter->name_count; i++) {
        add(query, i == 0 ? " AND run.name IN (?" : ", ?", filter->names[i]);
    }
    add(query, filter->name_count > 0 ? ")" : "", NULL);
    for (size_t i = 0; i < filter->where_count; i++) {
        add_condition(query, filter->where[i]);
    }
    add(query, filter->since_seconds != 0 ? " AND started_seconds >= :since" : "", NULL);
}

// Ends a query that began with "SELECT * FROM (". SQLite unwraps it if there is no limit.
static void add_order(struct query *query, const struct run_filter *filter)
{
    if (filter->newest > 0) {
        sqlite3_str_appendf(query->sql, " ORDER BY started_seconds DESC, id DESC LIMIT %lld",
                            (long long)MIN(filter->newest, (size_t)INT64_MAX));
    }
    add(query, ") ORDER BY started_seconds, id", NULL);
}

// Clears the query. The caller finalises the statement.
static sqlite3_stmt *start(struct store *store, struct query *query,
                           const struct run_filter *filter)
{
    char *sql = sqlite3_str_finish(query->sql);
    if (!sql || query->is_out_of_memory) {
        transaction_fail(store, WATTIF_ENOMEM, "out of memory");
    }
    sqlite3_stmt *rows = NULL;
    if (store->status == WATTIF_OK &&
        sql_check(store, sqlite3_prepare_v2(store->db, sql, -1, &rows, NULL))) {
        for (size_t i = 0; i < query->texts.count; i++) {
            sqlite3_bind_text(rows, (int)i + 1, query->texts.items[i], -1, SQLITE_STATIC);
        }
        if (filter->since_seconds != 0) {
            sqlite3_bind_double(rows, sqlite3_bind_parameter_index(rows, ":since"),
                                filter->since_seconds);
        }
    }
    sqlite3_free(sql);
    free(query->texts.items);
    return rows;
}

// Gives how many it added.
static size_t collect(struct store *store, sqlite3_stmt *rows, run_ids *ids)
{
    size_t before = ids->count;
    for (struct run_id id; sql_next(store, rows);) {
        if (!id_read(column_text(rows, 0), id.text)) {
            sql_check(store, SQLITE_CORRUPT);
        } else if (!ARRAY_PUSH(*ids, id)) {
            transaction_fail(store, WATTIF_ENOMEM, "out of memory");
        }
    }
    return ids->count - before;
}

wattif_status store_find(struct store *store, const struct run_filter *filter, run_ids *ids,
                         wattif_error *err)
{
    transaction_read(store);
    struct query query = {.sql = sqlite3_str_new(NULL)};
    add(&query, "SELECT * FROM (SELECT id, started_seconds FROM run", NULL);
    add_filter(&query, filter);
    add_order(&query, filter);
    sqlite3_stmt *rows = start(store, &query, filter);
    collect(store, rows, ids);
    sqlite3_finalize(rows);
    return transaction_end(store, err);
}

static void add_group(struct query *query, const char *by)
{
    if (!by || strcmp(by, "host") == 0) {
        add(query, by ? "host" : "NULL", NULL);
    } else {
        // A parameter comes before a tag of the same key.
        add(query,
            "(SELECT text FROM label WHERE key = ?"
            " AND label.run = run.run ORDER BY label.kind)",
            by);
    }
}

wattif_status store_metric(struct store *store, const struct run_filter *filter, const char *metric,
                           const char *by,
                           void (*visit)(void *context, const struct metric_row *row),
                           void *context, wattif_error *err)
{
    transaction_read(store);
    struct query query = {.sql = sqlite3_str_new(NULL)};
    add(&query, "SELECT * FROM (SELECT id, started_seconds, number, source, covers, ", NULL);
    add_group(&query, by);
    add(&query,
        " FROM run CROSS JOIN total INDEXED BY total_by_name ON total.run = run.run AND number IS"
        " NOT NULL AND total.name = (SELECT term FROM term WHERE text = ?) AND status = 'ok'",
        metric);
    add_filter(&query, filter);
    add_order(&query, filter);
    sqlite3_stmt *rows = start(store, &query, filter);
    // The meters seldom change from one run to the next.
    int64_t covers_term = 0;
    const char *covers = "";
    while (sql_next(store, rows)) {
        if (sqlite3_column_int64(rows, 4) != covers_term) {
            covers_term = sqlite3_column_int64(rows, 4);
            sqlite3_stmt *term =
                sql_query(store, "SELECT text FROM term WHERE term = ?", "k", covers_term);
            covers = sql_next(store, term) ? column_text(term, 0) : "";
        }
        int source = word_index(column_text(rows, 3), source_names, SOURCES);
        if (source < SOURCE_UNAVAILABLE) {
            visit(context,
                  &(struct metric_row){column_text(rows, 0), sqlite3_column_double(rows, 1),
                                       column_text(rows, 5), covers, sqlite3_column_double(rows, 2),
                                       (enum source)source});
        }
    }
    sqlite3_finalize(rows);
    return transaction_end(store, err);
}

static void fail_as_unknown(struct store *store, const char *word, const char *what)
{
    struct run names = {0}; // only holds the texts
    struct suggestion suggestion = {.word = word};
    // From name to name in the index, without a visit to each run.
    static const char next_name[] = "SELECT name FROM run WHERE name > ? ORDER BY name LIMIT 1";
    sqlite3_stmt *row = sql_query(store, next_name, "t", "");
    for (const char *name = ""; sql_next(store, row) && strcmp(column_text(row, 0), name) > 0 &&
                                !names.is_out_of_memory;) {
        name = run_text(&names, column_text(row, 0));
        suggestion_offer(&suggestion, name);
        sqlite3_reset(row);
        sqlite3_bind_text(row, 1, name, -1, SQLITE_TRANSIENT);
    }
    if (suggestion.best) {
        transaction_fail(store, WATTIF_EINPUT, "no run has the %s '%s'; did you mean '%s'?", what,
                         word, suggestion.best);
    } else if (sql_integer(store, sql_query(store, "SELECT 1 FROM run LIMIT 1", ""))) {
        transaction_fail(store, WATTIF_EINPUT, "no run has the %s '%s'; see 'wattif list'", what,
                         word);
    } else {
        transaction_fail(store, WATTIF_EINPUT,
                         "the store %s has no runs yet; make one with 'wattif run -- COMMAND'",
                         store->path.text);
    }
    run_clear(&names);
}

wattif_status store_check_name(struct store *store, const char *name, wattif_error *err)
{
    transaction_read(store);
    if (!sql_integer(store, sql_query(store, "SELECT 1 FROM run WHERE name = ?", "t", name))) {
        fail_as_unknown(store, name, "name");
    }
    return transaction_end(store, err);
}

#define NEWEST_BATCH(condition) \
    "SELECT id FROM run WHERE batch = (SELECT batch FROM run " condition \
    " ORDER BY started_seconds DESC, id DESC LIMIT 1) ORDER BY started_seconds, id"

static size_t collect_meant(struct store *store, const char *word, run_ids *ids)
{
    if (strcmp(word, "last") == 0) {
        return collect(store, sql_query(store, NEWEST_BATCH(""), ""), ids);
    }
    size_t count =
        collect(store, sql_query(store, "SELECT id FROM run WHERE id = ?", "t", word), ids);
    if (count == 0) {
        count = collect(store, sql_query(store, NEWEST_BATCH("WHERE name = ?"), "t", word), ids);
    }
    if (count > 0 || id_digits(word) < LEAST_ID_DIGITS) {
        return count;
    }
    static const char starting[] = "SELECT id FROM run WHERE id > ?1 AND id < ?1 || 'g' LIMIT 2";
    count = collect(store, sql_query(store, starting, "t", word), ids);
    if (count > 1) {
        ids->count -= count;
        transaction_fail(store, WATTIF_EINPUT,
                         "several ids start with '%s', such as %s and %s; give more of it", word,
                         ids->items[ids->count].text, ids->items[ids->count + 1].text);
    }
    return count;
}

wattif_status store_resolve(struct store *store, const char *word, run_ids *ids, wattif_error *err)
{
    transaction_read(store);
    if (collect_meant(store, word, ids) == 0) {
        fail_as_unknown(store, word, "name or id");
    }
    return transaction_end(store, err);
}
