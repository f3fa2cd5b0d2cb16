#include "daemon/store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/jobs/lock.h"
#include "daemon/store/import.h"
#include "daemon/util/limits.h"
#include "daemon/util/memory.h"

/*
 * `PRAGMA user_version` counts the steps that a database has taken. To change the schema, add a
 * step, and never edit one that has been released. docs/service.md describes the columns.
 */
static const char *const steps[] = {
    "CREATE TABLE jobs ("
    " name TEXT PRIMARY KEY, triggered INTEGER NOT NULL, failing INTEGER NOT NULL,"
    " streak INTEGER NOT NULL, scheduled INTEGER NOT NULL, beat INTEGER NOT NULL,"
    " running INTEGER NOT NULL, owed INTEGER NOT NULL, last_run INTEGER NOT NULL,"
    " last_success INTEGER NOT NULL, duration INTEGER NOT NULL, ok INTEGER NOT NULL, result TEXT,"
    " awaited INTEGER NOT NULL DEFAULT 0, pinged INTEGER NOT NULL DEFAULT 0,"
    " incident INTEGER NOT NULL DEFAULT 0, notified INTEGER NOT NULL DEFAULT 0,"
    " paused INTEGER NOT NULL DEFAULT 0"
    ") WITHOUT ROWID;"
    "CREATE TABLE states (job TEXT PRIMARY KEY, state TEXT NOT NULL);"
    "CREATE TABLE queue ("
    " id INTEGER PRIMARY KEY, job TEXT NOT NULL, about TEXT, first_failure INTEGER NOT NULL,"
    " event TEXT NOT NULL);"
    "CREATE TABLE deliveries (key TEXT PRIMARY KEY, accepted INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE notices ("
    " id INTEGER PRIMARY KEY, channel TEXT NOT NULL, job TEXT NOT NULL,"
    " first_failure INTEGER NOT NULL, event TEXT NOT NULL);"
    "CREATE TABLE flags (name TEXT PRIMARY KEY) WITHOUT ROWID;",
};

enum { VERSION = sizeof(steps) / sizeof(*steps) };

static void upgrade(struct ph_database *database, void *data)
{
    for (int64_t version = *(int64_t *)data; version < VERSION; version++)
        ph_sql_script(database, steps[version]);
    char *sql = ph_format("PRAGMA user_version = %d", VERSION);
    ph_sql_script(database, sql);
    free(sql);
}

static bool open_file(struct ph_database *database, const struct ph_store *store,
                      struct ph_problem *problem)
{
    if (strlen(store->path) > PH_MAX_STATE_PATH_BYTES)
        return ph_problem(
            problem,
            "the state folder's path is over the limit of %d bytes: choose another with `state`",
            PH_MAX_STATE_PATH_BYTES);
    char *path = ph_format("%s/%s", store->path, PH_STATE_DATABASE);
    bool usable = ph_store_create(store, PH_STATE_DATABASE) ||
                  ph_problem(problem, "cannot make %s: %s", path, strerror(errno));
    if (usable) {
        ph_database_open(database, path);
        int64_t version = ph_sql_number(database, "PRAGMA user_version");
        if (version > VERSION || version < 0)
            usable = ph_problem(problem,
                                "%s has version %" PRId64 ", and this phased reads version %d: "
                                "upgrade, or move the file away",
                                path, version, VERSION);
        else if (!database->error && version < VERSION)
            ph_database_transact(database, upgrade, &version);
    }
    if (database->error)
        usable = ph_problem(problem, "cannot use %s: %s", path, database->reason.text);
    free(path);
    return usable;
}

bool ph_schema_discard_damaged(struct ph_database *database, const struct ph_store *store,
                               struct ph_problem *notice)
{
    if (database->error != SQLITE_CORRUPT && database->error != SQLITE_NOTADB)
        return false;
    ph_database_close(database);
    ph_store_set_aside(store, PH_STATE_DATABASE, (const char *const[]){"-wal", "-shm", NULL},
                       "the jobs start", notice);
    return true;
}

bool ph_schema_open(struct ph_database *database, const struct ph_store *store,
                    struct ph_problem *notice, struct ph_problem *problem)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = PH_LOCK_SCHEMA, .l_len = 1};
    TEMP_FAILURE_RETRY(fcntl(store->lock, F_SETLKW, &lock));
    bool opened = (open_file(database, store, problem) ||
                   (ph_schema_discard_damaged(database, store, notice) &&
                    open_file(database, store, problem))) &&
                  ph_import(database, store, notice, problem);
    lock.l_type = F_UNLCK;
    fcntl(store->lock, F_SETLK, &lock);
    return opened;
}
