/*
 * Reading history.db. These block, so the daemon calls them only from a query's `read` (see
 * history.h). Errors are left in the database. Times are Unix milliseconds, and durations
 * nanoseconds. Text is masked.
 */
#ifndef PH_DAEMON_HISTORY_READ_H
#define PH_DAEMON_HISTORY_READ_H

#include "base/buffer.h"
#include "daemon/store/database.h"

/* A run, or the successes in a row of a frequent check within one period. */
struct ph_history_run {
    int64_t id;
    const char *job;
    const char *cause;  /* "start", "schedule", "manual", "webhook" or "alert" */
    const char *state;  /* "running", "ok", "failed" or "stopped" */
    const char *result; /* "" while it runs */
    int64_t started;
    int64_t count;             /* of the runs that it stands for */
    int64_t duration, longest; /* their mean and their greatest */
};

struct ph_history_filter {
    const char *job; /* NULL for any */
    int64_t before;  /* only ids below this, unless it is 0 */
    int64_t limit;
};

/* Newest first. The run's text lasts until `visit` returns. Returns how many there were. */
size_t ph_history_runs(struct ph_database *database, struct ph_history_filter filter,
                       void (*visit)(const struct ph_history_run *run, void *data), void *data);

/* Adds the run's output, which may be any bytes. Returns false if the job has no such run. */
bool ph_history_output(struct ph_database *database, const char *job, int64_t id,
                       struct ph_buffer *out);

/* Periods are of UTC. Hours are kept for two days, and days for as long as runs are. */
enum ph_history_span { PH_HISTORY_HOUR = 3600000, PH_HISTORY_DAY = 24 * PH_HISTORY_HOUR };

struct ph_history_period {
    int64_t start;
    int64_t runs, failures;
    int64_t total, longest; /* of those runs' durations */
    int64_t up, down;       /* milliseconds of a service or heartbeat; else runs */
};

/*
 * Fills `periods`, unless it is NULL, with the job's last `count`, oldest first and ending with the
 * one that has `now`. Returns their sum. Each period costs one look-up.
 */
struct ph_history_period ph_history_periods(struct ph_database *database, const char *job,
                                            enum ph_history_span span, int64_t now, size_t count,
                                            struct ph_history_period *periods);

/* From 0 to 1, or -1 if nothing is known. */
static inline double ph_history_uptime(const struct ph_history_period *period)
{
    int64_t all = period->up + period->down;
    return all ? (double)period->up / (double)all : -1;
}

#endif
