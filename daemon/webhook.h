/* POST /hooks/JOB. A request is answered with 202 once its run is in the saved queue. */
#ifndef PH_DAEMON_WEBHOOK_H
#define PH_DAEMON_WEBHOOK_H

#include "daemon/job.h"
#include "daemon/mhd.h"

/* One listener's. */
struct ph_webhooks {
    struct ph_daemon *daemon;
    struct ph_task *pump; /* runs libmicrohttpd, which does not notice a resumed connection */
    struct ph_link suspended;
    bool closing;
};

/* libmicrohttpd's handler, from the headers on. `*request` starts as NULL. */
enum MHD_Result ph_webhook_handle(struct ph_webhooks *webhooks, struct MHD_Connection *connection,
                                  const char *job, const char *bytes, size_t *size, void **request);
void ph_webhook_free(void *request);

/* Stops waiting for the disk. libmicrohttpd aborts if it is stopped with a connection suspended. */
void ph_webhooks_resume(struct ph_webhooks *webhooks);

#endif
