/*
 * Keeps every run in history.db. A pool thread takes turns: it writes what has gathered, and then
 * answers the queries that wait, so a query sees each run that began or ended before it was asked.
 */
#ifndef PH_DAEMON_HISTORY_HISTORY_H
#define PH_DAEMON_HISTORY_HISTORY_H

#include "daemon/history/read.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/store/store.h"

struct ph_history;

/* The history borrows it until `done`, which always comes. It cannot be cancelled. */
struct ph_history_query {
    /* On the thread: use read.h, and touch no job and no config. May be NULL. */
    void (*read)(struct ph_history_query *query, struct ph_database *database);
    /* On the loop, never inside ph_history_ask(). `error` is NULL if all went well. */
    void (*done)(struct ph_history_query *query, const char *error);
    struct ph_link link;
    struct ph_problem problem;
};

/* Subscribes to the jobs. A file that cannot be used is logged, and tried again. */
struct ph_history *ph_history_open(struct ph_jobs *jobs, const struct ph_store *store);

/* Has all written. Returns whether it is, or the disk has refused it. */
bool ph_history_flush(struct ph_history *history);

/* Answers the queries that still wait. Returns false, and does nothing, if the thread is busy. */
bool ph_history_close(struct ph_history *history);

/*
 * A job's sums and a running run's output are written only now and then. Call this before asking,
 * for each job that the query should see up to date.
 */
void ph_history_refresh(struct ph_history *history, struct ph_daemon_job *job);

/* The same for its sums alone. Unless a run has ended, it writes at most once a second. */
void ph_history_refresh_sums(struct ph_daemon_job *job);

/* The same for every job, but only for what ph_history_runs() gives. */
void ph_history_refresh_runs(struct ph_history *history);

void ph_history_ask(struct ph_history *history, struct ph_history_query *query);

/*
 * The job's running run of that id in the history, its newest for 0, or NULL. For live output, take
 * ph_run_output_text(&run->output, …), and subscribe to on_line and on_end for the rest.
 */
const struct ph_job_run *ph_history_running(const struct ph_daemon_job *job, int64_t id);

/* The id in the history of a running run. It is 0 for a check, which gets one when it ends. */
int64_t ph_history_id(const struct ph_job_run *run);

#endif
