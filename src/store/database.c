// SPDX-License-Identifier: BSD-3-Clause
// Connecting to a store, bringing its schema up to date, and transactions.
#include "store/database.h"

#include <errno.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "store/schema.h"

static const double usual_wait_seconds = 10;

static struct path absolute(const char *path)
{
    struct path found = {0};
    if (realpath(path, found.text)) {
        return found;
    }
    return path_join(*path != '/' && getcwd(found.text, sizeof found.text) ? found.text : "", path);
}

struct path store_path(void)
{
    const char *chosen = getenv("WATTIF_STORE");
    if (chosen && *chosen) {
        return absolute(chosen);
    }
    const char *data = getenv("XDG_DATA_HOME");
    if (data && *data == '/') {
        return path_join(data, "wattif/runs.db");
    }
    const char *home = getenv("HOME");
    if (!home || !*home) {
        const struct passwd *user = getpwuid(getuid());
        home = user ? user->pw_dir : ".";
    }
    return absolute(path_join(home, ".local/share/wattif/runs.db").text);
}

static struct path beside(const struct store *store, const char *suffix)
{
    struct path path;
    if (!*store->path.text ||
        snprintf(path.text, sizeof path.text, "%s%s", store->path.text, suffix) >= PATH_MAX) {
        path.text[0] = '\0';
    }
    return path;
}

struct store *store_create(const char *path)
{
    struct store *store = calloc(1, sizeof *store);
    if (store) {
        store->path = *path ? absolute(path) : (struct path){0};
        store->inbox = beside(store, INBOX_SUFFIX);
        store->claim.link = beside(store, ".writer");
        store->wait_seconds = usual_wait_seconds;
    }
    return store;
}

static void disconnect(struct store *store)
{
    while (store->statements.count > 0) {
        sqlite3_finalize(store->statements.items[--store->statements.count]);
    }
    map_clear(&store->statement_index);
    sqlite3_close(store->db);
    store->db = NULL;
    store->is_standin = false;
}

void store_close(struct store *store)
{
    if (store) {
        disconnect(store);
        claim_release(&store->claim);
        map_clear(&store->terms);
        free(store->statements.items);
        free(store);
    }
}

void transaction_fail(struct store *store, wattif_status status, const char *format, ...)
{
    if (store->status == WATTIF_OK) {
        store->status = status;
        va_list args;
        va_start(args, format);
        vsnprintf(store->failure.text, sizeof store->failure.text, format, args);
        va_end(args);
    }
}

static void fail_as(struct store *store, const char *state, const char *cause)
{
    transaction_fail(store, WATTIF_ESYSTEM, "the store %s %s%s%s", store->path.text, state,
                     *cause ? ": " : "", cause);
}

static void fail_as_foreign(struct store *store)
{
    transaction_fail(store, WATTIF_EINPUT, "%s is not a wattif store, and was left as it is",
                     store->path.text);
}

static void fail_as_locked(struct store *store)
{
    struct label rival = claim_rival(&store->claim);
    fail_as(store,
            label_format("is locked by %s%s", *rival.text ? "host " : "another process", rival.text)
                .text,
            "");
}

bool sql_check(struct store *store, int code)
{
    if (code == SQLITE_BUSY) {
        fail_as_locked(store);
    } else if (code == SQLITE_NOTADB) {
        fail_as_foreign(store);
    } else if (code == SQLITE_READONLY) {
        fail_as(store, "is read-only", "");
    } else if (code == SQLITE_FULL) {
        fail_as(store, "cannot grow", "its disk is full");
    } else if (code == SQLITE_CORRUPT) {
        fail_as(store, "is damaged", "restore a copy, or try the sqlite3 program's .recover");
    } else if (code != SQLITE_OK) {
        int cause =
            code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->db) : 0;
        fail_as(store, "cannot be used", cause ? strerror(cause) : sqlite3_errmsg(store->db));
    }
    return store->status == WATTIF_OK;
}

static void execute(struct store *store, const char *script)
{
    if (store->status == WATTIF_OK) {
        sql_check(store, sqlite3_exec(store->db, script, NULL, NULL, NULL));
    }
}

static void connect_to_file(struct store *store, int flags)
{
    flags |= SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!store->db && store->status == WATTIF_OK && files_is_planted(store->path.text)) {
        fail_as(store, "cannot be used", "it is another user's link");
    }
    if (!store->db && store->status == WATTIF_OK) {
        sql_check(store, sqlite3_open_v2(store->path.text, &store->db, flags, NULL));
    }
    if (store->status == WATTIF_OK) {
        sqlite3_busy_timeout(store->db, (int)(1000 * store->wait_seconds));
    }
}

// 0 for an empty database.
static int64_t checked_version(struct store *store)
{
    int64_t application = sql_integer(store, sql_query(store, "PRAGMA application_id", ""));
    int64_t version = sql_integer(store, sql_query(store, "PRAGMA user_version", ""));
    bool is_empty = application == 0 && version == 0 &&
                    !sql_integer(store, sql_query(store, "SELECT count(*) FROM sqlite_master", ""));
    if (!is_empty && (application != SCHEMA_APPLICATION_ID || version < 1)) {
        fail_as_foreign(store);
    } else if (version > schema_version) {
        transaction_fail(store, WATTIF_EINPUT,
                         "the store %s is from a newer wattif (schema %lld; this one knows %d) and "
                         "was left as it is; upgrade, or name another in WATTIF_STORE",
                         store->path.text, (long long)version, schema_version);
    }
    return version;
}

static void migrate(struct store *store, int64_t version)
{
    for (; store->status == WATTIF_OK && version < schema_version; version++) {
        execute(store, schema_migrations[version]);
        execute(store, label_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    SCHEMA_APPLICATION_ID, (int)version + 1)
                           .text);
    }
}

// Reading never changes a file, so an older one is migrated in a temporary copy.
static void read_standin(struct store *store, int64_t version)
{
    sqlite3 *copy = NULL;
    if (sql_check(store, sqlite3_open(version > 0 ? "" : ":memory:", &copy)) && version > 0) {
        sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->db, "main");
        int code = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
        sqlite3_backup_finish(backup);
        sql_check(store, code == SQLITE_DONE ? SQLITE_OK : code);
    }
    disconnect(store);
    store->db = copy;
    store->is_standin = true;
    migrate(store, version);
    execute(store, "BEGIN");
}

// Where locks do not reach across hosts, SQLite would take another's journal for that of a crash,
// and roll it back.
static void await_other_host(struct store *store)
{
    double deadline_seconds = host_steady_seconds() + store->wait_seconds;
    while (store->status == WATTIF_OK && *claim_rival(&store->claim).text &&
           access(beside(store, "-journal").text, F_OK) == 0) {
        process_sleep(0.01);
        if (host_steady_seconds() > deadline_seconds) {
            fail_as_locked(store);
        }
    }
}

// False if there is no file to connect to.
static bool check_file(struct store *store)
{
    struct stat about;
    if (stat(store->path.text, &about) != 0) {
        if (errno != ENOENT || !*store->inbox.text) {
            fail_as(store, "cannot be used", strerror(*store->inbox.text ? errno : ENAMETOOLONG));
        }
        return false;
    }
    // SQLite takes a file of one byte for an empty one.
    if (!S_ISREG(about.st_mode) || about.st_size == 1) {
        fail_as_foreign(store);
    }
    return store->status == WATTIF_OK;
}

void transaction_read(struct store *store)
{
    await_other_host(store);
    int64_t version = 0;
    if (store->db || check_file(store)) {
        connect_to_file(store, 0);
        sql_run(store, "BEGIN", "");
        version = checked_version(store);
    }
    if (store->status == WATTIF_OK && version < schema_version) {
        read_standin(store, version);
    }
}

void transaction_write_copy(struct store *store)
{
    transaction_read(store);
    if (store->status == WATTIF_OK && !store->is_standin) {
        read_standin(store, schema_version);
    }
}

static void take_claim(struct store *store)
{
    if (files_make_folders(store->inbox.text) &&
        claim_take(&store->claim, store->inbox.text, store->wait_seconds)) {
        return;
    }
    if (errno == EWOULDBLOCK) {
        fail_as_locked(store);
    } else if (errno == EACCES || errno == EROFS) {
        sql_check(store, SQLITE_READONLY);
    } else {
        fail_as(store, "cannot be written", strerror(errno));
    }
}

void transaction_write(struct store *store)
{
    if (store->is_standin) {
        disconnect(store);
    }
    check_file(store);
    if (store->status == WATTIF_OK && !store->is_private) {
        take_claim(store);
    }
    connect_to_file(store, SQLITE_OPEN_CREATE);
    // Anything less than FULL risks the file in a power cut.
    execute(store, "PRAGMA synchronous = FULL; PRAGMA cache_size = -32768; BEGIN IMMEDIATE");
    migrate(store, checked_version(store));
}

wattif_status transaction_end(struct store *store, wattif_error *err)
{
    for (size_t i = 0; i < store->statements.count; i++) {
        sqlite3_reset(store->statements.items[i]);
    }
    if (store->claim.is_held && !claim_is_ours(&store->claim)) {
        fail_as_locked(store);
    }
    sql_run(store, "COMMIT", "");
    wattif_status status = store->status;
    if (status != WATTIF_OK) {
        *err = store->failure;
        disconnect(store); // which rolls back
        store->status = WATTIF_OK;
    }
    claim_release(&store->claim);
    return status;
}
