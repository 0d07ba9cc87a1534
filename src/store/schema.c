// SPDX-License-Identifier: BSD-3-Clause
// The store's schema, which docs/store.md explains. It may use only what SQLite 3.26 has.
#include "store/schema.h"

#include "base/array.h"

// A run's rows lie together in each table, in the order that `position` gives. A text that recurs
// from run to run is a number in `term`. The indexes hold all that a history needs.
static const char version_1[] =
    "CREATE TABLE term (term INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);"
    "CREATE TABLE removed (id TEXT PRIMARY KEY) WITHOUT ROWID;"

    "CREATE TABLE run (run INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, batch TEXT NOT NULL,"
    " kind TEXT NOT NULL, name TEXT NOT NULL, host TEXT NOT NULL, started_seconds REAL NOT NULL,"
    " status TEXT NOT NULL, exit_status INT NOT NULL, command TEXT NOT NULL, trace TEXT);"
    "CREATE INDEX run_by_time ON run (started_seconds, id);"
    "CREATE INDEX run_by_name ON run (name, started_seconds, id, status, host, kind);"
    "CREATE INDEX run_by_batch ON run (batch);"

    "CREATE TABLE line (run INT, kind TEXT, position INT, text TEXT NOT NULL,"
    " PRIMARY KEY (run, kind, position)) WITHOUT ROWID;"
    "CREATE TABLE label (run INT, kind TEXT, position INT, key TEXT NOT NULL, text TEXT NOT NULL,"
    " PRIMARY KEY (run, kind, position)) WITHOUT ROWID;"
    "CREATE INDEX label_by_text ON label (key, text);"
    "CREATE TABLE total (run INT, position INT, name INT, number REAL, source TEXT NOT NULL,"
    " note INT, covers INT, PRIMARY KEY (run, position)) WITHOUT ROWID;"
    "CREATE INDEX total_by_name ON total (name, run, number, source, covers)"
    " WHERE number IS NOT NULL;"
    "CREATE TABLE detail (run INT, position INT, host INT, rank INT, thread INT,"
    " kind TEXT NOT NULL, part INT, name INT, number REAL, source TEXT NOT NULL, note INT,"
    " PRIMARY KEY (run, position)) WITHOUT ROWID;"
    "CREATE TABLE fact (run INT, position INT, host INT, key INT, text INT,"
    " PRIMARY KEY (run, position)) WITHOUT ROWID;"
    "CREATE TABLE series (run INT, position INT, host INT, device INT, name INT,"
    " PRIMARY KEY (run, position)) WITHOUT ROWID;"
    "CREATE TABLE point (run INT, series INT, position INT, seconds REAL, mean REAL, peak REAL,"
    " PRIMARY KEY (run, series, position)) WITHOUT ROWID;"
    "CREATE TABLE span (run INT, position INT, host INT, rank INT, thread INT, kind TEXT NOT NULL,"
    " part INT, start_seconds REAL, end_seconds REAL, PRIMARY KEY (run, position)) WITHOUT ROWID;"

#define TERM(column, name) "(SELECT text FROM term WHERE term = x." #column ") AS " #name
#define SCOPE TERM(host, host) ", rank, thread, x.kind AS kind, " TERM(part, part)
#define VALUE TERM(name, metric) ", number AS value, source, " TERM(note, note)
#define OF_RUNS(table) " FROM run JOIN " #table " x USING (run)"

    // clang-format off
    "CREATE VIEW runs AS SELECT id, batch, kind, name, host, started_seconds,"
    " datetime(started_seconds, 'unixepoch') AS started_utc, status, exit_status, command, trace"
    " FROM run;"
    "CREATE VIEW parameters AS SELECT id, key, text AS value" OF_RUNS(label)
    " WHERE x.kind = 'parameter';"
    "CREATE VIEW tags AS SELECT id, key, text AS value" OF_RUNS(label) " WHERE x.kind = 'tag';"
    "CREATE VIEW warnings AS SELECT id, text" OF_RUNS(line) " WHERE x.kind = 'warning';"
    "CREATE VIEW metrics AS SELECT id, " VALUE ", " TERM(covers, covers) OF_RUNS(total) ";"
    "CREATE VIEW details AS SELECT id, " SCOPE ", " VALUE OF_RUNS(detail) ";"
    "CREATE VIEW facts AS SELECT id, " TERM(host, host) ", " TERM(key, key) ", " TERM(text, value)
    OF_RUNS(fact) ";"
    "CREATE VIEW samples AS SELECT id, " TERM(host, host) ", " TERM(device, device) ", "
    TERM(name, metric) ", seconds, mean, peak" OF_RUNS(series)
    " JOIN point ON point.run = x.run AND point.series = x.position;"
    "CREATE VIEW spans AS SELECT id, " SCOPE ", start_seconds, end_seconds" OF_RUNS(span) ";";

// With rowids, since its rows are large.
static const char version_2[] =
    "CREATE TABLE attachment (run INT, position INT, name TEXT NOT NULL, json TEXT NOT NULL,"
    " PRIMARY KEY (run, position));"
    "CREATE VIEW attachments AS SELECT id, x.name AS name, json" OF_RUNS(attachment) ";";
// clang-format on

const char *const schema_migrations[] = {version_1, version_2};
const int schema_version = COUNT_OF(schema_migrations);
