/* The jobs of a running daemon. A job outlasts reloads, which only point it at new settings. */
#ifndef PH_DAEMON_JOBS_JOB_H
#define PH_DAEMON_JOBS_JOB_H

#include "daemon/jobs/output.h"
#include "daemon/kinds/execution.h"
#include "daemon/time/deadlines.h"

enum ph_trigger { PH_NO_TRIGGER, PH_OWN_TRIGGER, PH_CALLER };

/* What is saved of a job. Text is in jansson strings, which the saving thread shares. */
struct ph_record {
    json_t *name;
    json_t *result;    /* of the last run, or NULL */
    int64_t scheduled; /* Unix seconds: no cron time up to here may run again */
    /* These are Unix milliseconds, or 0. */
    int64_t beat;    /* the last time that `every` came due */
    int64_t running; /* the start of a scheduled run that has not ended */
    int64_t owed;    /* the time of a scheduled run that is still to be made */
    int64_t last_run, last_success;
    struct ph_pings pings;
    int64_t incident, notified; /* when its channels first and last heard that it is failing */
    uint64_t duration;
    unsigned streak; /* failed runs in a row */
    bool ok, failing;
    enum ph_trigger triggered; /* it outlasts the job, which may come back without one */
    bool paused;
};

struct ph_daemon_job {
    struct ph_jobs *jobs;
    struct ph_link link;
    const char *name;
    const struct ph_spec *spec; /* NULL once it has left the config, when only its data is kept */
    struct ph_record record;
    struct ph_deadline next;
    uint64_t delay; /* by which `jitter` has put the next beat off */

    json_t *state, *saved_state; /* see job_state.h; they are one object while all is saved */
    uint64_t stamp;              /* the lock file's, when the state was last read */
    bool stale;                  /* the state is being read again, and runs wait for that */
    bool locked;                 /* against `phased run CONFIG` */
    unsigned unsaved_ends;       /* durable runs that have ended, but would repeat after a crash */
    struct ph_link changed;      /* the store's */
    struct ph_job_history *history; /* the history's; may be NULL */

    struct ph_link waiting, running; /* runs */
    size_t waiting_count, waiting_bytes, running_count;
    size_t failed_count;  /* waiting alerts that have been tried */
    bool passing;         /* later alerts about one job are being tried, past one that failed */
    struct ph_link ready; /* in a lane, while its first waiting run may start */
    struct ph_timer back_off;
    uint64_t back_off_end; /* on the monotonic clock */
    unsigned retries;
    int lane;
    bool success_logged;

    uint64_t runs, failures, skips, time_spent; /* since the daemon started */
    uint64_t response_time;                     /* as in the last outcome */
    int64_t certificate_expiry;                 /* as in the last that had an answer */
};

/* Runs for the last two are saved, and survive a restart until they have ended. */
enum ph_cause {
    PH_CAUSE_START,
    PH_CAUSE_SCHEDULE,
    PH_CAUSE_MANUAL,
    PH_CAUSE_WEBHOOK,
    PH_CAUSE_ALERT
};

struct ph_job_run {
    struct ph_link link;
    struct ph_daemon_job *job;
    int64_t id; /* its place in the order of the queue */
    enum ph_cause cause;
    json_t *event;         /* see event.h; NULL if it is made at the start */
    json_t *about;         /* an alert's job, as a string */
    json_t *args;          /* as in struct ph_execution_options */
    uint64_t due;          /* on the steady clock, for a scheduled run */
    int64_t queued;        /* Unix milliseconds, as is the next */
    int64_t first_failure; /* of an alert, or 0 */
    unsigned failures;     /* of an alert, since the daemon started */
    unsigned retried;      /* how many of the job's `retries` it has used */
    bool will_retry;       /* it has failed, and has `retries` left */
    bool uncounted;        /* its last try failed, and is not in the job's streak */
    bool outdated;         /* a running alert, once a later one about its job has been delivered */
    bool unconfirmed;      /* a webhook, until it is saved */
    json_t *state;         /* that it was given */

    struct ph_execution *execution; /* NULL while it waits */
    struct ph_run_lane *lane;
    int64_t started;         /* Unix milliseconds */
    struct ph_timer timer;   /* until a service has settled, or a run's grace is over */
    const char *stop_reason; /* why the daemon is ending it */
    bool service, settled, stopped;
    int64_t history_id;          /* set by the history */
    struct ph_run_output output; /* until on_end has been heard */
};

/* Jobs whose next run may start, and how many runs are going, under one cap. */
struct ph_run_lane {
    struct ph_link ready;
    size_t running;
};

enum { PH_LANE_FREE, PH_LANE_CHECK, PH_LANE_PROCESS, PH_LANES };

/* `every` is on the steady clock, and `cron` and the heartbeats on the wall clock. */
struct ph_schedules {
    struct ph_deadline_queue beats, times, pings;
    struct ph_watch steps; /* readable when the wall clock has been set */
    int steps_fd;
};

struct ph_jobs {
    struct ph_loop *loop;
    struct ph_supervisor *supervisor;
    struct ph_log *log;
    struct ph_config *config;
    bool started; /* a config has been taken up, so any other is a reload */
    bool stopping;

    /* Set by the store. */
    int lock;               /* see lock.h */
    uint64_t stamp;         /* the lock file's, when the jobs were loaded */
    bool store_unavailable; /* only webhooks wait for it then */

    int64_t last_id; /* of a run */
    uint64_t dropped_alerts;
    struct ph_link notices; /* see notice.h */
    int64_t last_notice;

    struct ph_link list; /* in the config's order */
    struct ph_table by_name;
    struct ph_run_lane lanes[PH_LANES];
    struct ph_task dispatcher;
    struct ph_schedules schedules;
    struct ph_link subscribers;
};

/* Only a person starts its runs. */
static inline bool ph_job_is_held(const struct ph_daemon_job *job)
{
    return job->spec->disabled || job->record.paused;
}

static inline bool ph_run_is_durable(const struct ph_job_run *run)
{
    return run->cause >= PH_CAUSE_WEBHOOK;
}

static inline struct ph_job_run *ph_run_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_job_run, link);
}

#define PH_EACH_JOB(jobs, job)                                                                     \
    for (struct ph_daemon_job * (job) = ph_job_after(jobs, &(jobs)->list); (job);                  \
         (job) = ph_job_after(jobs, &(job)->link))

const char *ph_cause_name(enum ph_cause cause);

/* The job that follows `link` in the list, or NULL. */
struct ph_daemon_job *ph_job_after(struct ph_jobs *jobs, const struct ph_link *link);

/* The config's job of that name, or NULL. */
struct ph_daemon_job *ph_job_find(struct ph_jobs *jobs, const char *name);

/* Makes `*slot` a string with this text. Returns whether that changed it. */
bool ph_record_set(json_t **slot, const char *text);

/* Once a job has left the config and its last run has ended, empties most of its record. */
void ph_job_clear_if_gone(struct ph_daemon_job *job);

/* Lets other processes run the job, unless it is running or has a `job.state` to save. */
void ph_job_unlock(struct ph_daemon_job *job);

#endif
