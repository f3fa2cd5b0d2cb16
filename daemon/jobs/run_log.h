/* The log's line for the end of each run. */
#ifndef PH_DAEMON_JOBS_RUN_LOG_H
#define PH_DAEMON_JOBS_RUN_LOG_H

#include "daemon/jobs/subscriber.h"

void ph_run_log_open(struct ph_subscriber *subscriber, struct ph_jobs *jobs);

#endif
