/* The HTTP listener: its socket, and libmicrohttpd driven on the daemon's own loop. */
#ifndef PH_DAEMON_HTTP_LISTENER_H
#define PH_DAEMON_HTTP_LISTENER_H

#include "daemon/status/status.h"

struct ph_http_listener;

/* On the address in `config`. Returns NULL if it cannot. */
struct ph_http_listener *ph_http_listener_open(struct ph_state *state,
                                               const struct ph_status *status,
                                               const struct ph_config *config,
                                               struct ph_problem *problem);

/* NULL is ignored. */
void ph_http_listener_close(struct ph_http_listener *listener);

/* With the port that it really has. */
const char *ph_http_listener_address(const struct ph_http_listener *listener);

#endif
