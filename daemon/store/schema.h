/* state.db, and the steps that bring any earlier state folder up to date. */
#ifndef PH_DAEMON_STORE_SCHEMA_H
#define PH_DAEMON_STORE_SCHEMA_H

#include "daemon/store/database.h"
#include "daemon/store/store.h"

/*
 * Opens the folder's database, which it makes or upgrades if need be. `notice` gets text if a
 * damaged file was set aside. Close the database either way.
 */
bool ph_schema_open(struct ph_database *database, const struct ph_store *store,
                    struct ph_problem *notice, struct ph_problem *problem);

/* If the last error says that the database is damaged, closes it, renames it and returns true. */
bool ph_schema_discard_damaged(struct ph_database *database, const struct ph_store *store,
                               struct ph_problem *notice);

#endif
