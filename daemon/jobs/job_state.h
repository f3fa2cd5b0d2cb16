/* `job.state` is JSON text in a jansson string, and NULL stands for {}. */
#ifndef PH_DAEMON_JOBS_JOB_STATE_H
#define PH_DAEMON_JOBS_JOB_STATE_H

#include <jansson.h>

/*
 * Returns a reference to `theirs` with the keys in which `ours` differs from `base`, in nested
 * objects too. That is `theirs` itself if nothing changes.
 */
json_t *ph_job_state_merge(json_t *base, json_t *ours, json_t *theirs);

#endif
