/* The state.json and inbox.jsonl of phased 0.1.0. */
#ifndef PH_DAEMON_STORE_IMPORT_H
#define PH_DAEMON_STORE_IMPORT_H

#include <jansson.h>

#include "daemon/store/database.h"
#include "daemon/store/store.h"

bool ph_import_is_due(const struct ph_store *store);

/* Moves what those files hold into the database, once, wherever an earlier try was cut short. */
bool ph_import(struct ph_database *database, const struct ph_store *store,
               struct ph_problem *notice, struct ph_problem *problem);

/* A reference to what state.json has of each job, by name; or NULL. It changes nothing. */
json_t *ph_import_read_jobs(const char *folder);
bool ph_import_was_triggered(const json_t *saved);

#endif
