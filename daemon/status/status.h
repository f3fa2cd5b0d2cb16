/* What the daemon knows of itself, and that as JSON. table.h and metrics.h show it too. */
#ifndef PH_DAEMON_STATUS_STATUS_H
#define PH_DAEMON_STATUS_STATUS_H

#include "daemon/history/history.h"
#include "daemon/status/loop_stats.h"
#include "daemon/store/state.h"

struct ph_status {
    struct ph_jobs *jobs;
    const struct ph_state *state;
    struct ph_history *history;
    int64_t started;     /* Unix milliseconds */
    const char *address; /* where it listens, or NULL */
    uint64_t refused_reloads;
    struct ph_loop_stats loop_stats;
    struct ph_histogram lateness;
    struct ph_subscriber metrics;
};

/* On one line. */
void ph_status_describe(const struct ph_status *status, struct ph_buffer *out);

/* "idle", "queued", "running", "backoff", "paused" or "disabled". */
const char *ph_status_of(const struct ph_daemon_job *job);

/* The end of its back-off, or else its schedule's next time, in Unix milliseconds; or 0. */
int64_t ph_status_next(const struct ph_daemon_job *job);

struct ph_service_usage {
    pid_t pid; /* 0 unless the job is a service that is up */
    uint64_t uptime;
    uint64_t memory; /* the resident bytes of that process and those below it */
};

struct ph_service_usage ph_status_usage(const struct ph_daemon_job *job);

/* Where it listens, masked and for free(); or NULL. */
char *ph_status_address(const struct ph_status *status);

#endif
