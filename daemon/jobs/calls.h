/* Runs that one job's `on_failure`, `on_recovery` or `on_success` asks of others. */
#ifndef PH_DAEMON_JOBS_CALLS_H
#define PH_DAEMON_JOBS_CALLS_H

#include "daemon/jobs/job.h"

/* A job that the key names and whose queue is full, or NULL. */
const struct ph_daemon_job *ph_calls_blocker(const struct ph_daemon_job *job, enum ph_edge edge);

/* Queues and saves a run of each job that the key names. Takes the event. */
void ph_calls_make(struct ph_daemon_job *job, enum ph_edge edge, json_t *event);

void ph_calls_succeed(struct ph_daemon_job *job, const struct ph_run_outcome *outcome);

/* Whether it is an alert proper. A run for `on_success` is saved like one, but not repeated. */
bool ph_run_is_alert(const struct ph_job_run *run);

/* As the history shows it. */
const char *ph_run_cause_name(const struct ph_job_run *run);

#endif
