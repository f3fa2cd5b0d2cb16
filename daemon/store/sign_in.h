/*
 * Tokens that let their holder into the dashboard. Each is the time at which it expires, signed
 * with the key in the state folder. Nothing else is stored, so deleting the key ends them all.
 */
#ifndef PH_DAEMON_STORE_SIGN_IN_H
#define PH_DAEMON_STORE_SIGN_IN_H

#include "daemon/store/store.h"

/* A token is good only for the purpose that it was made for. */
#define PH_TOKEN_LINK "link"
#define PH_TOKEN_SESSION "session"

enum { PH_LINK_SECONDS = 15 * 60, PH_SESSION_SECONDS = 30 * 24 * 60 * 60 };

/* Makes the key if there is none. Returns text for free(), or NULL. */
char *ph_token_new(const struct ph_store *store, const char *purpose, unsigned seconds,
                   struct ph_problem *problem);

/* The token may be NULL. */
bool ph_token_is_valid(const struct ph_store *store, const char *purpose, const char *token);

/* The link that `ctl open` prints, for a listener at HOST:PORT; for free(), or NULL. */
char *ph_sign_in_link(const struct ph_store *store, const char *address,
                      struct ph_problem *problem);

#endif
