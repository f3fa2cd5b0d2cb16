/*
 * What an operator can do to a job of the config, from `ctl` or the dashboard. One that is refused
 * says why in `problem`. ph_state_await() tells when a pause is on disk.
 */
#ifndef PH_DAEMON_JOBS_ACTIONS_H
#define PH_DAEMON_JOBS_ACTIONS_H

#include "daemon/jobs/job.h"

/* Queues a run, also of a paused job. The caller may set its `args`. */
struct ph_job_run *ph_action_run(struct ph_daemon_job *job, struct ph_problem *problem);

/* Drops its scheduled runs, holds its webhooks and alerts, and stops a service. */
bool ph_action_pause(struct ph_daemon_job *job, struct ph_problem *problem);
bool ph_action_resume(struct ph_daemon_job *job, struct ph_problem *problem);

/* Stops its runs, if it has any, and starts another. */
bool ph_action_restart(struct ph_daemon_job *job, struct ph_problem *problem);

/* Makes its runs fail: by SIGTERM, and SIGKILL after `stop_timeout` or at a second call. */
bool ph_action_kill(struct ph_daemon_job *job, struct ph_problem *problem);

#endif
