/* How a request shows that its sender knows a token. docs/webhooks.md lists the schemes. */
#ifndef PH_DAEMON_HTTP_CREDENTIALS_H
#define PH_DAEMON_HTTP_CREDENTIALS_H

#include "base/buffer.h"
#include "daemon/http/mhd.h"

#define PH_WRONG_TOKEN "the token that was sent is not the job's"

/* In a time that tells nothing of the token, not even its length. `given` may be NULL. */
bool ph_is_token(const char *given, const char *token);

/* Whether the request has the token itself, as a bearer token or in GitLab's header. */
bool ph_has_token(struct MHD_Connection *connection, const char *token);

/* Whether it has any token in one of those places, right or wrong. */
bool ph_has_any_token(struct MHD_Connection *connection);

/* Whether it has a signature, which only its body can confirm. */
bool ph_is_signed(struct MHD_Connection *connection);

/* Returns NULL if a signature is right and recent, and else why the request is refused. */
const char *ph_check_signature(struct MHD_Connection *connection, const char *token,
                               const struct ph_buffer *body);

/* Whether its headers give an id, or say that its body does. */
bool ph_has_delivery_id(struct MHD_Connection *connection);

/* The id that the sender keeps when it repeats a delivery, for free(); or NULL. */
char *ph_delivery_id(struct MHD_Connection *connection, const struct ph_buffer *body);

#endif
