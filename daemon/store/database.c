#include "daemon/store/database.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "daemon/util/memory.h"

enum { BUSY_TIMEOUT_MS = 5000 };

/* Frequent checkpoints keep the write-ahead log small, so that a full disk still has room in it. */
static const char settings[] = "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA wal_autocheckpoint = 64;"
                               "PRAGMA journal_size_limit = 1048576;"
                               "PRAGMA cache_size = -512;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA trusted_schema = OFF;";

struct ph_statement {
    struct ph_statement *next;
    sqlite3_stmt *handle;
};

static bool check(struct ph_database *database, int code)
{
    if (database->error || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return !database->error;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN
                    ? ph_sqlite.system_errno(database->connection)
                    : 0;
    database->error = code;
    return ph_problem(&database->reason, "%s%s%s", ph_sqlite.errmsg(database->connection),
                      cause ? ": " : "", cause ? strerror(cause) : "");
}

static bool connect_to(struct ph_database *database, const char *path, int flags)
{
    if (!ph_sqlite_open()) {
        database->error = SQLITE_ERROR;
        return ph_problem(&database->reason, "libsqlite3 is not installed");
    }
    flags |= SQLITE_OPEN_NOMUTEX;
    if (!check(database, ph_sqlite.open_v2(path, &database->connection, flags, NULL)))
        return false;
    ph_sqlite.busy_timeout(database->connection, BUSY_TIMEOUT_MS);
    return true;
}

bool ph_database_open_to_read(struct ph_database *database, const char *path)
{
    /* A reader would make the write-ahead log. Where there is none, nobody is writing. */
    char *log = ph_format("%s-wal", path);
    struct ph_buffer uri = {0};
    ph_buffer_text(&uri, "file://");
    for (const char *at = path; *at; at++)
        ph_buffer_format(&uri, strchr("%?#", *at) ? "%%%02x" : "%c", *at);
    ph_buffer_text(&uri, access(log, F_OK) == 0 ? "" : "?immutable=1");
    bool opened = connect_to(database, uri.bytes, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    ph_buffer_free(&uri);
    free(log);
    return opened;
}

bool ph_database_open(struct ph_database *database, const char *path)
{
    if (!connect_to(database, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOFOLLOW))
        return false;
    /* The log's index keeps its blocks, or the next start would fail on a full disk. */
    ph_sqlite.file_control(database->connection, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    ph_sql_script(database, settings);
    return !database->error;
}

void ph_database_close(struct ph_database *database)
{
    for (struct ph_statement *statement = database->prepared, *next; statement; statement = next) {
        next = statement->next;
        ph_sqlite.finalize(statement->handle);
        free(statement);
    }
    ph_table_free(&database->statements);
    if (database->connection)
        ph_sqlite.close(database->connection);
    *database = (struct ph_database){0};
}

void ph_sql_script(struct ph_database *database, const char *sql)
{
    if (!database->error)
        check(database, ph_sqlite.exec(database->connection, sql, NULL, NULL, NULL));
}

static int bind_value(sqlite3_stmt *handle, int index, const struct ph_sql_value *value)
{
    if (value->is_blob)
        return ph_sqlite.bind_blob(handle, index, value->text, (int)value->number, SQLITE_STATIC);
    return value->is_text ? ph_sqlite.bind_text(handle, index, value->text, -1, SQLITE_STATIC)
                          : ph_sqlite.bind_int64(handle, index, value->number);
}

sqlite3_stmt *ph_sql_query(struct ph_database *database, const char *sql,
                           const struct ph_sql_value *values, int count)
{
    if (database->error)
        return NULL;
    sqlite3_stmt *handle = ph_table_get(&database->statements, sql);
    if (!handle) {
        if (!check(database, ph_sqlite.prepare_v2(database->connection, sql, -1, &handle, NULL)))
            return NULL;
        struct ph_statement *statement = ph_allocate(1, sizeof(*statement));
        *statement = (struct ph_statement){database->prepared, handle};
        database->prepared = statement;
        ph_table_set(&database->statements, sql, handle);
    }
    for (int i = 0; i < count; i++)
        check(database, bind_value(handle, i + 1, &values[i]));
    return handle;
}

bool ph_sql_next(struct ph_database *database, sqlite3_stmt *statement)
{
    if (!statement)
        return false;
    int code = database->error ? SQLITE_DONE : ph_sqlite.step(statement);
    if (code == SQLITE_ROW)
        return true;
    check(database, code);
    ph_sqlite.reset(statement);
    ph_sqlite.clear_bindings(statement);
    return false;
}

int64_t ph_sql_number(struct ph_database *database, const char *sql)
{
    int64_t number = 0;
    for (sqlite3_stmt *row = ph_sql_query(database, sql, NULL, 0); ph_sql_next(database, row);)
        number = ph_sqlite.column_int64(row, 0);
    return number;
}

static bool attempt(struct ph_database *database, void (*write)(struct ph_database *, void *),
                    void *data)
{
    /* SQLite would go on writing to a file that no later start can find. */
    int moved = 0;
    ph_sqlite.file_control(database->connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    database->error = moved ? SQLITE_READONLY : SQLITE_OK;
    if (moved)
        return ph_problem(&database->reason, "the database has been moved or removed");
    ph_sql_script(database, "BEGIN IMMEDIATE");
    write(database, data);
    ph_sql_script(database, "COMMIT");
    if (database->error)
        ph_sqlite.exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    return !database->error;
}

bool ph_database_transact(struct ph_database *database,
                          void (*write)(struct ph_database *database, void *data), void *data)
{
    if (attempt(database, write, data))
        return true;
    if (database->error != SQLITE_FULL && database->error != SQLITE_IOERR)
        return false;
    /* After a checkpoint, the log is written from its start again, which takes no new space. */
    ph_sqlite.exec(database->connection, "PRAGMA wal_checkpoint", NULL, NULL, NULL);
    return attempt(database, write, data);
}
