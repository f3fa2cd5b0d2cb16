/* history.db: its tables, and keeping it within its limits. Calls block. */
#ifndef PH_DAEMON_HISTORY_FILE_H
#define PH_DAEMON_HISTORY_FILE_H

#include "daemon/store/database.h"
#include "daemon/store/store.h"

#define PH_HISTORY_NAME "history.db"

/*
 * For the daemon: makes the file if need be, ends the runs that a crash left running, and gives
 * the last id that was used. A failure is left in the database. Close it either way.
 */
bool ph_history_file_open(struct ph_database *database, const struct ph_store *store,
                          int64_t *last_id);

/* For a reader. Returns false with no error in the database if there is no history yet. */
bool ph_history_file_peek(struct ph_database *database, const char *folder);

struct ph_history_limits {
    int64_t now, keep; /* milliseconds */
    int64_t max_size;
};

/* Removes some of what is past them, in a transaction. Returns whether there may be more. */
bool ph_history_file_prune(struct ph_database *database, struct ph_history_limits limits);

#endif
