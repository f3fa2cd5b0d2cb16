/*
 * A connection to SQLite, for one thread at a time. Every call blocks. After an error, calls do
 * nothing until the next transaction, so a caller may make many and check once.
 */
#ifndef PH_DAEMON_STORE_DATABASE_H
#define PH_DAEMON_STORE_DATABASE_H

#include <stdint.h>

#include "daemon/store/sqlite.h"
#include "daemon/util/problem.h"
#include "daemon/util/table.h"

/* Starts zeroed. */
struct ph_database {
    sqlite3 *connection;
    struct ph_table statements; /* by their text */
    struct ph_statement *prepared;
    int error; /* SQLite's code */
    struct ph_problem reason;
};

/* The file must exist. Close it either way. */
bool ph_database_open(struct ph_database *database, const char *path);
/* The same for reading, with no file made or changed. */
bool ph_database_open_to_read(struct ph_database *database, const char *path);
void ph_database_close(struct ph_database *database);

/* Calls `write`, perhaps twice, in a transaction. Returns whether that is on the disk. */
bool ph_database_transact(struct ph_database *database,
                          void (*write)(struct ph_database *database, void *data), void *data);

/* Runs statements that have no parameters. */
void ph_sql_script(struct ph_database *database, const char *sql);

/* A parameter. Text is borrowed until the statement's last row. */
struct ph_sql_value {
    bool is_text, is_blob;
    const char *text; /* may be NULL */
    int64_t number;   /* or a blob's size */
};

#define PH_SQL_TEXT(value) ((struct ph_sql_value){.is_text = true, .text = (value)})
#define PH_SQL_BLOB(bytes, size)                                                                   \
    ((struct ph_sql_value){.is_blob = true, .text = (bytes), .number = (int64_t)(size)})
#define PH_SQL_NUMBER(value) ((struct ph_sql_value){.number = (int64_t)(value)})

/* One statement, from a literal, with a value for each of its parameters. NULL after an error. */
sqlite3_stmt *ph_sql_query(struct ph_database *database, const char *sql,
                           const struct ph_sql_value *values, int count);
#define PH_SQL_QUERY(database, sql, ...)                                                           \
    ph_sql_query(database, sql, (const struct ph_sql_value[]){__VA_ARGS__},                        \
                 sizeof((const struct ph_sql_value[]){__VA_ARGS__}) / sizeof(struct ph_sql_value))

/* Steps to the next row. Call it until it returns false. */
bool ph_sql_next(struct ph_database *database, sqlite3_stmt *statement);

/* For a statement that gives no rows. */
#define PH_SQL_RUN(database, ...) ph_sql_next(database, PH_SQL_QUERY(database, __VA_ARGS__))

/* The one number that a query with no parameters gives, or 0. */
int64_t ph_sql_number(struct ph_database *database, const char *sql);

#endif
