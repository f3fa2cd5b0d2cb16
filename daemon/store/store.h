/* The state folder: its lock, its control socket's address, its state file and its inbox. */
#ifndef PH_DAEMON_STORE_STORE_H
#define PH_DAEMON_STORE_STORE_H

#include <jansson.h>
#include <sys/un.h>

#include "base/buffer.h"
#include "daemon/util/problem.h"

enum { PH_STATE_VERSION = 1 };

#define PH_SOCKET_NAME "control.sock"

struct ph_store {
    int folder, lock;
};

/* Makes the folder if need be, and locks it until ph_store_close() or the process's end. */
bool ph_store_open(struct ph_store *store, const char *path, struct ph_problem *problem);
void ph_store_close(struct ph_store *store);

/* An address that fits, however long the folder's path is. */
struct sockaddr_un ph_store_address(int folder);

enum ph_stored { PH_STORED_VALID, PH_STORED_DAMAGED, PH_STORED_UNUSABLE };

/* Gives the file's content, which has an object `jobs` and is empty unless valid. Needs no lock. */
enum ph_stored ph_store_read(const char *path, json_t **content, struct ph_problem *problem);

/* Renames a damaged file, so that it is not overwritten, and returns its new name for free(). */
char *ph_store_set_aside(const struct ph_store *store);

/* Replaces the file in one step, durably. Blocks; for any thread. Returns 0 or a negative errno. */
int ph_store_write(const struct ph_store *store, const char *bytes, size_t size);

/* The inbox holds what is too new for the state file. Adding is as ph_store_write(). */
int ph_store_inbox_add(const struct ph_store *store, const char *bytes, size_t size);
/* `*text` is for free(), and NULL if there is none. */
bool ph_store_inbox_read(const char *path, char **text, struct ph_problem *problem);
void ph_store_inbox_clear(const struct ph_store *store);

#endif
