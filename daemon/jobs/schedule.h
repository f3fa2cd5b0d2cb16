/* When jobs come due. */
#ifndef PH_DAEMON_JOBS_SCHEDULE_H
#define PH_DAEMON_JOBS_SCHEDULE_H

#include "daemon/jobs/job.h"

/* Jobs that start together begin their beats a millisecond apart, or they would meet at each. */
struct ph_stagger {
    uint64_t start, offset;
};

/* Returns 0 or a negative errno. Close them either way. */
int ph_schedules_open(struct ph_jobs *jobs);
void ph_schedules_close(struct ph_jobs *jobs);

/* For a job with new settings. `former` is NULL for one that had none. */
void ph_schedule_start(struct ph_daemon_job *job, const struct ph_spec *former,
                       struct ph_stagger *stagger);

/* For a job whose settings a reload left alone; its time zone may have changed. */
void ph_schedule_keep(struct ph_daemon_job *job);

/* When it is next due, in Unix milliseconds, or 0. */
int64_t ph_schedule_next(const struct ph_daemon_job *job);

#endif
