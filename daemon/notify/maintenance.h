/* The times at which a job's failures alert nobody. */
#ifndef PH_DAEMON_NOTIFY_MAINTENANCE_H
#define PH_DAEMON_NOTIFY_MAINTENANCE_H

#include "daemon/config/config.h"

/* When a window that `now` lies in ends, or 0 if it lies in none. Both are Unix milliseconds. */
int64_t ph_maintenance_end(const struct ph_spec *spec, int64_t now);

#endif
