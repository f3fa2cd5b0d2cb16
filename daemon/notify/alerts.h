/* A job is fine or failing, and each change between the two calls a job. */
#ifndef PH_DAEMON_NOTIFY_ALERTS_H
#define PH_DAEMON_NOTIFY_ALERTS_H

#include "daemon/jobs/subscriber.h"

void ph_alerts_open(struct ph_subscriber *subscriber, struct ph_jobs *jobs);

/* Changes the job's state if this, its latest outcome, calls for that. */
void ph_alerts_judge(struct ph_daemon_job *job, const struct ph_run_outcome *outcome);

#endif
