/* The status as a table for people. */
#ifndef PH_DAEMON_STATUS_TABLE_H
#define PH_DAEMON_STATUS_TABLE_H

#include "daemon/status/status.h"

void ph_status_tabulate(const struct ph_status *status, struct ph_buffer *out);

#endif
