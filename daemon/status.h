/* `ctl status`: the daemon describes itself. */
#ifndef PH_DAEMON_STATUS_H
#define PH_DAEMON_STATUS_H

#include "daemon/job.h"

/* As one line of JSON. */
void ph_status_describe(struct ph_daemon *daemon, struct ph_buffer *out);

/* status_table.c: as lines for people. */
void ph_status_tabulate(struct ph_daemon *daemon, struct ph_buffer *out);

/* "idle", "queued", "running" or "backoff". */
const char *ph_status_of(const struct ph_job *job);

/* Where it listens, masked and for free(); or NULL. */
char *ph_status_address(const struct ph_daemon *daemon);

#endif
