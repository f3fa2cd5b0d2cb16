/* Which jobs there are: from the state folder, from each config, and at the end. */
#ifndef PH_DAEMON_JOBS_REGISTRY_H
#define PH_DAEMON_JOBS_REGISTRY_H

#include "daemon/jobs/job.h"

/* The caller sets the fields up to `config`. Returns 0 or a negative errno; close either way. */
int ph_jobs_open(struct ph_jobs *jobs);

/* Finds the job, or makes one with no settings. */
struct ph_daemon_job *ph_job_named(struct ph_jobs *jobs, const char *name);

/* Whether it is a service only for want of a trigger. */
bool ph_jobs_is_implied_service(const struct ph_spec *spec);

/* Adds a line about such a job, if it had a trigger. */
void ph_jobs_report_lost_trigger(const struct ph_spec *spec, enum ph_trigger former,
                                 struct ph_buffer *report);

/* Refuses a config that would make a service of a job by accident, with a line for each. */
bool ph_jobs_approve(struct ph_jobs *jobs, const struct ph_config *config,
                     struct ph_buffer *report);

/* Points the jobs at jobs->config, while the former one still lives; starts and stops them. */
void ph_jobs_adopt(struct ph_jobs *jobs);

/* Starts no more runs, and ends the running ones after the grace period. */
void ph_jobs_stop(struct ph_jobs *jobs);

bool ph_jobs_are_running(const struct ph_jobs *jobs);

/* With none running. */
void ph_jobs_close(struct ph_jobs *jobs);

#endif
