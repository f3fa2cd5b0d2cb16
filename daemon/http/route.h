/* What a route of the listener is, and the request that it is given. */
#ifndef PH_DAEMON_HTTP_ROUTE_H
#define PH_DAEMON_HTTP_ROUTE_H

#include "daemon/http/mhd.h"
#include "daemon/http/refusals.h"
#include "daemon/status/status.h"

/* What one listener's requests share. */
struct ph_site {
    struct ph_jobs *jobs;
    struct ph_state *state;
    const struct ph_status *status;
    struct ph_task pump; /* runs libmicrohttpd */
    struct ph_link suspended;
    struct ph_refusals refusals;
    size_t unverified; /* bytes of signed webhooks that are still arriving */
    bool closing;      /* no request may be suspended any more */
};

struct ph_route_request {
    struct ph_site *site;
    struct MHD_Connection *connection;
    const struct ph_route *route;
    const char *parameter; /* what follows the route's path */
    void *data;            /* the route's own */
    struct ph_link link;
    bool resumed; /* and not yet answered */
};

struct ph_route {
    const char *path;
    const char *parameter; /* a name for what may follow the path; NULL if nothing may */
    const char *methods;   /* as in an Allow header */
    /* Once all of the request has come, and again after it is resumed, for a ph_mhd_reply(). */
    enum MHD_Result (*respond)(struct ph_route_request *request);

    /* These may be NULL. An answer to the headers closes the connection, and so does MHD_NO. */
    enum MHD_Result (*on_headers)(struct ph_route_request *request);
    enum MHD_Result (*on_body)(struct ph_route_request *request, const char *bytes, size_t size);
    void (*release)(struct ph_route_request *request);
    bool unlisted; /* a 404 does not suggest it */
};

/* Puts off the answer. A listener that closes resumes its requests itself. */
void ph_route_suspend(struct ph_route_request *request);
void ph_route_resume(struct ph_route_request *request);

#endif
