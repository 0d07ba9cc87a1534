// SPDX-License-Identifier: BSD-3-Clause
// Running SQL whose values are bound, never spliced in.
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "store/database.h"
#include "store/utf8.h"

static sqlite3_stmt *prepared(struct store *store, const char *sql)
{
    const uint64_t *index = map_find(&store->statement_index, (uintptr_t)sql);
    if (index) {
        sqlite3_reset(store->statements.items[*index]);
        return store->statements.items[*index];
    }
    sqlite3_stmt *statement = NULL;
    if (!sql_check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL))) {
        return NULL;
    }
    if (!ARRAY_RESERVE(store->statements, store->statements.count + 1) ||
        !map_put(&store->statement_index, (uintptr_t)sql, store->statements.count)) {
        sqlite3_finalize(statement);
        transaction_fail(store, WATTIF_ENOMEM, "out of memory");
        return NULL;
    }
    store->statements.items[store->statements.count++] = statement;
    return statement;
}

static int64_t term_of(struct store *store, const char *text)
{
    const uint64_t *known = map_find(&store->terms, (uintptr_t)text);
    if (known) {
        return (int64_t)*known;
    }
    int64_t term =
        sql_integer(store, sql_query(store, "SELECT term FROM term WHERE text = ?", "t", text));
    if (!term) {
        sql_run(store, "INSERT INTO term (text) VALUES (?)", "t", text);
        term = sqlite3_last_insert_rowid(store->db);
    }
    map_put(&store->terms, (uintptr_t)text, (uint64_t)term); // it is only a cache
    return term;
}

static int bind_text(struct store *store, sqlite3_stmt *statement, int at, char type,
                     const char *text)
{
    if (type != 't' && !*text) {
        return sqlite3_bind_null(statement, at);
    }
    if (type == 'w') {
        return sqlite3_bind_int64(statement, at, term_of(store, text));
    }
    if (utf8_is_valid(text)) {
        return sqlite3_bind_text(statement, at, text, -1, SQLITE_STATIC);
    }
    char *mended = utf8_mended(text);
    return mended ? sqlite3_bind_text(statement, at, mended, -1, free) : SQLITE_NOMEM;
}

static int bind_next(struct store *store, sqlite3_stmt *statement, int at, char type, va_list *args)
{
    if (type == 'i' || type == 's') {
        int number = va_arg(*args, int);
        return type == 's' && number == SCOPE_ALL ? sqlite3_bind_null(statement, at)
                                                  : sqlite3_bind_int(statement, at, number);
    }
    if (type == 'r') {
        double number = va_arg(*args, double);
        return isfinite(number) ? sqlite3_bind_double(statement, at, number)
                                : sqlite3_bind_null(statement, at);
    }
    if (type == 'k') {
        return sqlite3_bind_int64(statement, at, va_arg(*args, int64_t));
    }
    if (type == 'z') {
        return sqlite3_bind_int64(statement, at, (int64_t)va_arg(*args, size_t));
    }
    return bind_text(store, statement, at, type, va_arg(*args, const char *));
}

static sqlite3_stmt *bound(struct store *store, const char *sql, const char *types, va_list *args)
{
    sqlite3_stmt *statement = store->status == WATTIF_OK ? prepared(store, sql) : NULL;
    for (int i = 0; statement && types[i]; i++) {
        sql_check(store, bind_next(store, statement, i + 1, types[i], args));
    }
    return statement;
}

sqlite3_stmt *sql_query(struct store *store, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    sqlite3_stmt *rows = bound(store, sql, types, &args);
    va_end(args);
    return rows;
}

void sql_run(struct store *store, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    sql_next(store, bound(store, sql, types, &args));
    va_end(args);
}

bool sql_next(struct store *store, sqlite3_stmt *rows)
{
    int code = store->status == WATTIF_OK ? sqlite3_step(rows) : SQLITE_DONE;
    if (code != SQLITE_ROW && code != SQLITE_DONE) {
        sql_check(store, code);
    }
    return code == SQLITE_ROW;
}

int64_t sql_integer(struct store *store, sqlite3_stmt *rows)
{
    int64_t number = sql_next(store, rows) ? sqlite3_column_int64(rows, 0) : 0;
    sqlite3_reset(rows);
    return number;
}

const char *column_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

double column_number(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}
