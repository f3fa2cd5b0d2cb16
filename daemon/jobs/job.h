/* The jobs of a running daemon. A job outlasts reloads, which only point it at new settings. */
#ifndef PH_DAEMON_JOBS_JOB_H
#define PH_DAEMON_JOBS_JOB_H

#include "daemon/kinds/execution.h"
#include "daemon/time/deadlines.h"

/* What is saved of a job. Text is in jansson strings, which the saving thread shares. */
struct ph_record {
    json_t *name;
    json_t *state;                  /* job.state as JSON, or NULL */
    json_t *result;                 /* of the last run, or NULL */
    int64_t scheduled;              /* Unix seconds: no cron time up to here may run again */
    int64_t last_run, last_success; /* Unix milliseconds, or 0 */
    uint64_t duration;
    unsigned streak; /* failed runs in a row */
    bool ok, failing;
};

struct ph_daemon_job {
    struct ph_jobs *jobs;
    struct ph_link link;
    const char *name;
    const struct ph_spec *spec; /* NULL once it has left the config, when only its data is kept */
    struct ph_record record;
    struct ph_deadline next;

    struct ph_link waiting, running; /* runs */
    size_t waiting_count, waiting_bytes, running_count;
    struct ph_link ready; /* in a lane, while its first waiting run may start */
    struct ph_timer back_off;
    unsigned retries;
    int lane;
    bool success_logged;

    uint64_t runs, failures, skips, time_spent; /* since the daemon started */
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
    enum ph_cause cause;
    json_t *event; /* see event.h; NULL if it is made at the start */
    json_t *about; /* an alert's job, as a string */
    json_t *args;  /* as in struct ph_execution_options */
    uint64_t due;  /* on the steady clock, for a scheduled run */

    struct ph_execution *execution; /* NULL while it waits */
    struct ph_run_lane *lane;
    int64_t started;         /* Unix milliseconds */
    struct ph_timer timer;   /* until a service has settled, or a run's grace is over */
    const char *stop_reason; /* why the daemon is ending it, which is then no failure */
    bool service, settled, stopped;
};

/* Jobs whose next run may start, and how many runs are going, under one cap. */
struct ph_run_lane {
    struct ph_link ready;
    size_t running;
};

enum { PH_LANE_FREE, PH_LANE_CHECK, PH_LANE_PROCESS, PH_LANES };

/* `every` is on the steady clock, and `cron` on the wall clock. */
struct ph_schedules {
    struct ph_deadline_queue beats, times;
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

    struct ph_link list; /* in the config's order */
    struct ph_table by_name;
    struct ph_run_lane lanes[PH_LANES];
    struct ph_task dispatcher;
    struct ph_schedules schedules;
    struct ph_link subscribers;
};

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

/* The job that follows `link` in the list, or NULL. */
struct ph_daemon_job *ph_job_after(struct ph_jobs *jobs, const struct ph_link *link);

/* The config's job of that name, or NULL. */
struct ph_daemon_job *ph_job_find(struct ph_jobs *jobs, const char *name);

/* Makes `*slot` a string with this text. Returns whether that changed it. */
bool ph_record_set(json_t **slot, const char *text);
void ph_record_hold(const struct ph_record *record);
void ph_record_drop(const struct ph_record *record);

#endif
