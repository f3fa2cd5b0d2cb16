/* A job's runs: who may queue one, when it starts, and what follows its end. */
#ifndef PH_DAEMON_RUNS_H
#define PH_DAEMON_RUNS_H

#include "daemon/job.h"

/* Runs for the last two are saved, and survive a restart until they have ended. */
enum ph_cause {
    PH_CAUSE_START,
    PH_CAUSE_SCHEDULE,
    PH_CAUSE_MANUAL,
    PH_CAUSE_WEBHOOK,
    PH_CAUSE_ALERT
};

/* Someone who waits for a run. To leave early, set run->witness to NULL. */
struct ph_witness {
    void (*on_line)(struct ph_witness *witness, const struct ph_line *line);
    void (*on_end)(struct ph_witness *witness, const struct ph_outcome *outcome);
};

struct ph_job_run {
    struct ph_link link;
    struct ph_job *job;
    enum ph_cause cause;
    json_t *event; /* see event.h; NULL if it is made at the start */
    json_t *about; /* an alert's job, as a string */
    json_t *args;  /* as in a ph_order */
    struct ph_witness *witness;
    uint64_t due; /* on the steady clock, for a scheduled run */

    struct ph_execution *execution; /* NULL while it waits */
    struct ph_lane *lane;
    int64_t started;       /* Unix milliseconds */
    struct ph_timer timer; /* until a service has settled, or a run's grace is over */
    const char *dismissal; /* why the daemon is ending it, which is then no failure */
    bool service, settled, stopped;
};

/* Jobs whose next run may start, and how many runs are going, under one cap. */
struct ph_lane {
    struct ph_link ready;
    size_t running;
};

enum { PH_LANE_FREE, PH_LANE_HTTP, PH_LANE_PROCESS, PH_LANES };

enum ph_admission { PH_ADMITTED, PH_BUSY, PH_FULL };

static inline bool ph_run_is_durable(const struct ph_job_run *run)
{
    return run->cause >= PH_CAUSE_WEBHOOK;
}

static inline struct ph_job_run *ph_run_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_job_run, link);
}

/* ---- queue.c ---- */

void ph_runs_open(struct ph_daemon *daemon);
void ph_runs_init(struct ph_job *job);

/* In one job's queue: room for every job to fail and recover while the alerts cannot be sent. */
size_t ph_runs_most_alerts(const struct ph_daemon *daemon);

/* What the job's `overlap` and the limits say to one more run, with an event of `size` bytes. */
enum ph_admission ph_runs_admit(const struct ph_job *job, enum ph_cause cause, size_t size);

/* Takes the event, which may be NULL. The run starts in a later callback. */
struct ph_job_run *ph_runs_queue(struct ph_job *job, enum ph_cause cause, json_t *event);

/* Counts and logs a run that did not happen. */
void ph_runs_skip(struct ph_job *job, const char *why);

/* Puts a run that has ended back in the queue, which waits for `delay`. */
void ph_runs_retry(struct ph_job_run *run, uint64_t delay);

/* Drops the waiting runs, but the durable ones only if `all`, and ends any back-off. */
void ph_runs_forget(struct ph_job *job, bool all);

/* For new settings: drops what the old ones had queued, and ends any back-off. */
void ph_runs_renew(struct ph_job *job);

/* Puts the job in line if a waiting run of it may start. */
void ph_runs_consider(struct ph_job *job);
void ph_runs_dispatch(struct ph_daemon *daemon);
void ph_run_free(struct ph_job_run *run);

/* ---- run.c ---- */

void ph_run_start(struct ph_job_run *run, struct ph_lane *lane);

/* Ends the job's runs after the grace period. A settled service is told at once. */
void ph_runs_wind_down(struct ph_job *job, const char *why);

/* Ends their grace now. */
void ph_runs_hurry(struct ph_job *job);

/* ---- alerts.c ---- */

/* After a run, or with NULL for a service that has stayed up: alerts if the job's state changes. */
void ph_alerts_judge(struct ph_job *job, const struct ph_outcome *outcome);

#endif
