/* Which runs are tried again, when, and in what order. */
#ifndef PH_DAEMON_JOBS_RETRY_H
#define PH_DAEMON_JOBS_RETRY_H

#include "daemon/jobs/job.h"

/* Whether a run that has just failed has any of its job's `retries` left. */
bool ph_retry_is_left(const struct ph_job_run *run);

/* Takes a run that has succeeded or failed, and either queues it again or frees it. */
void ph_retry_decide(struct ph_job_run *run, const struct ph_run_outcome *outcome);

/* Takes a run that the daemon stopped. An alert or a webhook is still owed its run. */
void ph_retry_stopped(struct ph_job_run *run);

#endif
