/* A job in a running daemon. It outlasts reloads, which only point it at new settings. */
#ifndef PH_DAEMON_JOB_H
#define PH_DAEMON_JOB_H

#include "daemon/agenda.h"
#include "daemon/execution.h"

struct ph_daemon;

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

struct ph_job {
    struct ph_daemon *daemon;
    struct ph_link link;
    const char *name;
    const struct ph_spec *spec; /* NULL once it has left the config, when only its data is kept */
    struct ph_record record;
    struct ph_appointment next;

    struct ph_link waiting, running; /* runs */
    size_t waiting_count, waiting_bytes, running_count;
    struct ph_link ready; /* in a lane, while its first waiting run may start */
    struct ph_timer back_off;
    unsigned retries;
    int lane;

    uint64_t runs, failures, skips, time_spent; /* since the daemon started */
};

#define PH_EACH_JOB(daemon, job)                                                                   \
    for (struct ph_job * (job) = ph_job_after(daemon, &(daemon)->jobs); (job);                     \
         (job) = ph_job_after(daemon, &(job)->link))

/* The job that follows `link` in the daemon's list, or NULL. */
struct ph_job *ph_job_after(struct ph_daemon *daemon, const struct ph_link *link);

/* Finds it, or makes one with no settings. */
struct ph_job *ph_job_named(struct ph_daemon *daemon, const char *name);

/* The config's job of that name, or NULL. */
struct ph_job *ph_job_find(struct ph_daemon *daemon, const char *name);

/* Points the jobs at daemon->config, while the former one still lives; starts and stops them. */
void ph_jobs_adopt(struct ph_daemon *daemon);

/* With none running. */
void ph_jobs_free(struct ph_daemon *daemon);

/* Makes `*slot` a string with this text. Returns whether that changed it. */
bool ph_record_set(json_t **slot, const char *text);
void ph_record_hold(const struct ph_record *record);
void ph_record_drop(const struct ph_record *record);

#endif
