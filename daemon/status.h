/* `ctl status`: the daemon describes itself in JSON, and ctl makes a table of that. */
#ifndef PH_DAEMON_STATUS_H
#define PH_DAEMON_STATUS_H

#include "daemon/job.h"

/* On one line. */
void ph_status_describe(struct ph_daemon *daemon, struct ph_buffer *out);

void ph_status_tabulate(json_t *status, struct ph_buffer *out);

#endif
