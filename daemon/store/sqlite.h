/* libsqlite3, opened on first use: linking it would slow the start of every script. */
#ifndef PH_DAEMON_STORE_SQLITE_H
#define PH_DAEMON_STORE_SQLITE_H

#include <sqlite3.h>
#include <stdbool.h>

/* clang-format off */
#define PH_SQLITE_FUNCTIONS(X) \
    X(open_v2) X(close) X(busy_timeout) X(file_control) X(exec) X(errmsg) X(system_errno) \
    X(prepare_v2) X(bind_int64) X(bind_text) X(clear_bindings) X(step) X(reset) X(finalize) \
    X(column_int64) X(column_text) X(bind_blob) X(column_blob) X(column_bytes)
/* clang-format on */

struct ph_sqlite {
#define PH_SQLITE_MEMBER(name) __typeof__(sqlite3_##name) *(name);
    PH_SQLITE_FUNCTIONS(PH_SQLITE_MEMBER)
#undef PH_SQLITE_MEMBER
};

/* Filled in by ph_sqlite_open(). */
extern struct ph_sqlite ph_sqlite;

/* Returns false if the library is missing. */
bool ph_sqlite_open(void);

#endif
