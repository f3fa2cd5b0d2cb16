#include "daemon/history/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/history/read.h"
#include "daemon/jobs/run.h"

enum { VERSION = 1 };

/*
 * docs/history.md describes the columns. Periods are in the order of time, so that each write
 * touches only the newest pages.
 */
static const char tables[] =
    "CREATE TABLE runs ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, job TEXT NOT NULL, cause TEXT NOT NULL,"
    " state TEXT NOT NULL, result TEXT NOT NULL, started INTEGER NOT NULL,"
    " count INTEGER NOT NULL, duration INTEGER NOT NULL, longest INTEGER NOT NULL);"
    "CREATE INDEX runs_by_job ON runs (job);"
    "CREATE INDEX running ON runs (id) WHERE state = 'running';"
    "CREATE TABLE outputs (id INTEGER PRIMARY KEY, output BLOB NOT NULL);"
    "CREATE TRIGGER run_deleted AFTER DELETE ON runs"
    " BEGIN DELETE FROM outputs WHERE id = old.id; END;"
    "CREATE TABLE periods ("
    " span INTEGER, start INTEGER, job TEXT, runs INTEGER NOT NULL, failures INTEGER NOT NULL,"
    " total INTEGER NOT NULL, longest INTEGER NOT NULL, up INTEGER NOT NULL,"
    " down INTEGER NOT NULL, PRIMARY KEY (span, start, job)) WITHOUT ROWID;"
    "PRAGMA user_version = 1;";

/* Returns the file's version, which is 0 while it has no tables. */
static int64_t connect_to(struct ph_database *database, const char *folder)
{
    char *path = ph_format("%s/%s", folder, PH_HISTORY_NAME);
    ph_database_open(database, path);
    free(path);
    int64_t version = ph_sql_number(database, "PRAGMA user_version");
    if (version < 0 || version > VERSION) {
        database->error = SQLITE_ERROR;
        ph_problem(&database->reason,
                   "it has version %" PRId64 ", and this phased reads version %d: upgrade, or move "
                   "the file away",
                   version, VERSION);
    }
    return version;
}

static void prepare(struct ph_database *database, void *version)
{
    if (!*(int64_t *)version)
        ph_sql_script(database, tables);
    PH_SQL_RUN(database, "UPDATE runs SET state = 'failed', result = ? WHERE state = 'running'",
               PH_SQL_TEXT(PH_RUN_INTERRUPTED));
}

bool ph_history_file_open(struct ph_database *database, const struct ph_store *store,
                          int64_t *last_id)
{
    if (!ph_store_create(store, PH_HISTORY_NAME)) {
        database->error = SQLITE_CANTOPEN;
        return ph_problem(&database->reason, "%s", strerror(errno));
    }
    int64_t version = connect_to(database, store->path);
    /* A power cut may cost the last runs, but never the file. */
    ph_sql_script(database, "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 200");
    if (!version)
        ph_sql_script(database, "PRAGMA auto_vacuum = FULL; VACUUM");
    if (!database->error)
        ph_database_transact(database, prepare, &version);
    *last_id = ph_sql_number(database, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'");
    return !database->error;
}

bool ph_history_file_peek(struct ph_database *database, const char *folder)
{
    char *path = ph_format("%s/%s", folder, PH_HISTORY_NAME);
    bool absent = access(path, F_OK) != 0 && errno == ENOENT;
    /* SQLite is told to follow no link. */
    char *real = realpath(folder, NULL);
    bool usable = !absent && connect_to(database, real ? real : folder) && !database->error;
    free(real);
    free(path);
    return usable;
}

/* ---- Pruning ---- */

/* Queries wait while it prunes, so it takes no more than this at a time. */
enum { ROWS_A_TURN = 10000 };

static int64_t deleted(struct ph_database *database)
{
    return ph_sql_number(database, "SELECT changes()");
}

static bool prune_by_age(struct ph_database *database, struct ph_history_limits limits)
{
    /* Ids follow time, so only the first rows need a look. */
    enum { WINDOW = 200, HOURS_KEPT_MS = 2 * PH_HISTORY_DAY };
    int64_t oldest = limits.now - limits.keep, count, all = 0;
    static const char periods[] = "DELETE FROM periods WHERE span = ?1 AND start < ?2 - ?1";
    PH_SQL_RUN(database, periods, PH_SQL_NUMBER(PH_HISTORY_DAY), PH_SQL_NUMBER(oldest));
    PH_SQL_RUN(database, periods, PH_SQL_NUMBER(PH_HISTORY_HOUR),
               PH_SQL_NUMBER(MAX(oldest, limits.now - HOURS_KEPT_MS)));
    do {
        PH_SQL_RUN(database,
                   "DELETE FROM runs WHERE started + duration / 1000000 < ? AND id IN"
                   " (SELECT id FROM runs WHERE state != 'running' ORDER BY id LIMIT ?)",
                   PH_SQL_NUMBER(oldest), PH_SQL_NUMBER(WINDOW));
        all += count = deleted(database);
    } while (count && all < ROWS_A_TURN);
    return count > 0;
}

/* Unless ?1 is set, a job's last run is spared, or a busy job would push out a monthly one. */
#define DISPENSABLE                                                                                \
    "state != 'running' AND"                                                                       \
    " (?1 OR EXISTS (SELECT 1 FROM runs later WHERE later.job = runs.job AND later.id > runs.id))"

/* Removes the oldest runs, for about that many bytes. Returns whether there were any. */
static bool drop_runs(struct ph_database *database, int64_t bytes, bool last_too)
{
    enum { ROW_BYTES = 80 };
    int64_t last = 0;
    sqlite3_stmt *row = PH_SQL_QUERY(database,
                                     "SELECT id, (SELECT length(output) FROM outputs"
                                     " WHERE outputs.id = runs.id) FROM runs"
                                     " WHERE " DISPENSABLE " ORDER BY id LIMIT ?2",
                                     PH_SQL_NUMBER(last_too),
                                     PH_SQL_NUMBER(MIN(bytes / ROW_BYTES + 1, ROWS_A_TURN)));
    while (ph_sql_next(database, row)) {
        if (bytes > 0)
            last = ph_sqlite.column_int64(row, 0);
        bytes -= ROW_BYTES + ph_sqlite.column_int64(row, 1);
    }
    PH_SQL_RUN(database, "DELETE FROM runs WHERE id <= ?2 AND " DISPENSABLE,
               PH_SQL_NUMBER(last_too), PH_SQL_NUMBER(last));
    return deleted(database) > 0;
}

static bool drop_period(struct ph_database *database)
{
    ph_sql_script(database, "DELETE FROM periods WHERE (span, start) ="
                            " (SELECT span, start FROM periods ORDER BY span, start LIMIT 1)");
    return deleted(database) > 0;
}

static int64_t size_of(struct ph_database *database)
{
    return (ph_sql_number(database, "PRAGMA page_count") -
            ph_sql_number(database, "PRAGMA freelist_count")) *
           ph_sql_number(database, "PRAGMA page_size");
}

bool ph_history_file_prune(struct ph_database *database, struct ph_history_limits limits)
{
    if (prune_by_age(database, limits))
        return true;
    int64_t excess = size_of(database) - limits.max_size;
    if (excess <= 0)
        return false;
    /* A little more, so that the next write need not do this again. */
    excess += limits.max_size / 100;
    return drop_runs(database, excess, false) || drop_period(database) ||
           drop_runs(database, excess, true);
}
