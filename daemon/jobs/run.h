/* Runs, from their start to what their end changes. */
#ifndef PH_DAEMON_JOBS_RUN_H
#define PH_DAEMON_JOBS_RUN_H

#include "daemon/jobs/job.h"

#define PH_RUN_INTERRUPTED "interrupted, because the daemon crashed or was killed"

/* The dispatcher's callback: starts the runs that the lanes have room for. */
void ph_runs_start(struct ph_loop *loop, void *jobs);

/* Ends the job's runs after the grace period. A settled service is told at once. */
void ph_runs_wind_down(struct ph_daemon_job *job, const char *why);

/* Undoes that for the runs that have not had their signal yet. */
void ph_runs_reprieve(struct ph_daemon_job *job);

/* Ends their grace now. */
void ph_runs_hurry(struct ph_daemon_job *job);

/* Ends them now, with no grace. */
void ph_runs_stop(struct ph_daemon_job *job, const char *why);

/* The same, but they have failed. One that is already ending gets SIGKILL. */
void ph_runs_kill(struct ph_daemon_job *job);

/* The job's record, with what a crash now would leave running, owed or failed. It borrows text. */
struct ph_record ph_runs_record(struct ph_daemon_job *job);

/* At the start: counts a run that the last daemon left unfinished as a failure. */
void ph_runs_recover(struct ph_daemon_job *job);

#endif
