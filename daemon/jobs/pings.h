/* When a heartbeat runs: at each ping, and each time that its `within` passes with none. */
#ifndef PH_DAEMON_JOBS_PINGS_H
#define PH_DAEMON_JOBS_PINGS_H

#include "daemon/jobs/job.h"

/* Takes up the job's new settings, or forgets its pings if it is no enabled heartbeat. */
void ph_pings_start(struct ph_daemon_job *job);

void ph_pings_receive(struct ph_daemon_job *job);

/* A ping may have come, or become overdue, while the job was paused. */
void ph_pings_resume(struct ph_daemon_job *job);

/* The callback of the schedules' `pings`. */
void ph_pings_overdue(struct ph_deadline *deadline, uint64_t now);

#endif
