// SPDX-License-Identifier: BSD-3-Clause
// Inside the store: its connection, transactions and statements. Only this room includes it.
#ifndef WATTIF_STORE_DATABASE_H
#define WATTIF_STORE_DATABASE_H

#include <sqlite3.h>

#include "store/claim.h"
#include "store/store.h"

struct store {
    struct path path;
    struct path inbox;
    struct claim claim;
    bool is_private; // no other process knows of the file, so it needs no claim
    double wait_seconds;

    sqlite3 *db;     // NULL until a transaction needs it
    bool is_standin; // a temporary database, read in place of one that is absent or older
    ARRAY(sqlite3_stmt *) statements;
    struct map statement_index; // by the address of the SQL
    struct map terms;           // by the address of the text, while one run is added

    // The first failure in a transaction. After it, statements do nothing and give no rows.
    wattif_status status;
    wattif_error failure;
};

// Touches no file. NULL when memory runs out.
struct store *store_create(const char *path);

// These start a transaction; writing makes or migrates the store. A failure is told by the end,
// which commits or rolls back, and must always follow.
void transaction_read(struct store *store);
void transaction_write(struct store *store);
void transaction_write_copy(struct store *store); // a temporary one, which is read from then on
wattif_status transaction_end(struct store *store, wattif_error *err);
void transaction_fail(struct store *store, wattif_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Fails the transaction unless `code` is SQLITE_OK, and returns whether it is still sound.
bool sql_check(struct store *store, int code);

// `sql` is a constant, whose statement is kept. `types` has a letter for each argument:
//   t  text           e  text, with NULL for ""    w  text as a term, with NULL for ""
//   k  int64_t key    z  size_t                    i  int
//   r  double         s  rank or thread, with NULL for SCOPE_ALL
// Texts must last until the last row.
sqlite3_stmt *sql_query(struct store *store, const char *sql, const char *types, ...);
void sql_run(struct store *store, const char *sql, const char *types, ...);
bool sql_next(struct store *store, sqlite3_stmt *rows);
// The first column of the first row, or 0.
int64_t sql_integer(struct store *store, sqlite3_stmt *rows);

const char *column_text(sqlite3_stmt *row, int column); // "" for NULL
double column_number(sqlite3_stmt *row, int column);    // NAN for NULL

// Within a writing transaction. False if the store has that id already.
bool insert_run(struct store *store, const struct run *run);
// The same, unless it was removed.
void merge_run(struct store *store, const struct run *run);

#endif
