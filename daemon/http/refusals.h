/* Logs refused webhooks and pings, at a rate that a stranger cannot raise. */
#ifndef PH_DAEMON_HTTP_REFUSALS_H
#define PH_DAEMON_HTTP_REFUSALS_H

#include <stdint.h>

struct ph_route_request;

/* Starts zeroed. */
struct ph_refusals {
    uint64_t window_end; /* on the steady clock */
    uint64_t count;      /* in that window */
};

/* `what` is "webhook" or "ping". The request's parameter is the name of the job. */
void ph_log_refusal(const struct ph_route_request *request, const char *what, unsigned status,
                    const char *reason);

#endif
