/* The state folder: its files' owner, its lock and its control socket's address. */
#ifndef PH_DAEMON_STORE_STORE_H
#define PH_DAEMON_STORE_STORE_H

#include <sys/un.h>

#include "daemon/util/problem.h"

#define PH_SOCKET_NAME "control.sock"
#define PH_STATE_DATABASE "state.db"

struct ph_store {
    int folder;
    int lock;   /* see jobs/lock.h */
    char *path; /* with no symbolic link in it */
};

/* Makes the folder and its lock file if need be. Closing it gives up every lock. */
bool ph_store_open(struct ph_store *store, const char *path, struct ph_problem *problem);
void ph_store_close(struct ph_store *store);

/* Fails if another daemon has the folder. */
bool ph_store_claim(const struct ph_store *store, struct ph_problem *problem);

/* Makes an empty file for the folder's owner, unless there is one. Returns false with errno set. */
bool ph_store_create(const struct ph_store *store, const char *name);

/* Renames the file, and those that add one of `suffixes` to its name, and says so in `notice`. */
void ph_store_set_aside(const struct ph_store *store, const char *name, const char *const *suffixes,
                        const char *what_starts, struct ph_problem *notice);

/* An address that fits, however long the folder's path is. */
struct sockaddr_un ph_store_address(int folder);

#endif
