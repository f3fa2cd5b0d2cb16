/* Runs that wait: for their job's last run, for a back-off, or for room under a cap. */
#ifndef PH_DAEMON_JOBS_QUEUE_H
#define PH_DAEMON_JOBS_QUEUE_H

#include "daemon/jobs/job.h"

enum ph_admission { PH_ADMITTED, PH_BUSY, PH_FULL };

void ph_queue_init(struct ph_daemon_job *job);

/* In one job's queue: room for every job to fail and recover while the alerts cannot be sent. */
size_t ph_queue_max_alerts(const struct ph_jobs *jobs);

/* What the job's `overlap` and the limits say to one more run, with an event of `size` bytes. */
enum ph_admission ph_queue_admit(const struct ph_daemon_job *job, enum ph_cause cause, size_t size);

/* Takes the event, which may be NULL. The run starts in a later callback. */
struct ph_job_run *ph_queue_add(struct ph_daemon_job *job, enum ph_cause cause, json_t *event);

/* Counts and logs a run that did not happen. */
void ph_queue_skip(struct ph_daemon_job *job, const char *why);

/* Puts a run that was taken back in its place. */
void ph_queue_put_back(struct ph_job_run *run);

/* Moves a waiting run to the front. */
void ph_queue_promote(struct ph_job_run *run);

/* Removes and frees a waiting run, and tells nobody. */
void ph_queue_withdraw(struct ph_job_run *run);

/* Starts none of the job's runs for this long. */
void ph_queue_pause(struct ph_daemon_job *job, uint64_t delay);

/* Cancels the waiting runs whose cause is this one or an earlier one, and ends any back-off. */
void ph_queue_cancel(struct ph_daemon_job *job, enum ph_cause up_to);

/* Puts the job in its lane if a waiting run of it may start, and else takes it out. */
void ph_queue_update(struct ph_daemon_job *job);

/* Has the lanes served, in a later callback. */
void ph_queue_dispatch(struct ph_jobs *jobs);

/* Removes and returns the next run of the lane's first job. */
struct ph_job_run *ph_queue_take(struct ph_run_lane *lane);

/* For a run that ends with no result of its own: if it is a retry, the try before it counts. */
void ph_run_forgo_retry(const struct ph_job_run *run);

void ph_run_free(struct ph_job_run *run);

#endif
