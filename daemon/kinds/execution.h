/* Doing what a job says, once, by way of the table of its kind. */
#ifndef PH_DAEMON_KINDS_EXECUTION_H
#define PH_DAEMON_KINDS_EXECUTION_H

#include <jansson.h>

#include "daemon/config/config.h"
#include "daemon/log/log.h"

/* Valid during on_end. Its text is masked. */
struct ph_run_outcome {
    bool ok;
    int status;             /* to exit with: the process's own, else 0 or 1 */
    const char *result;     /* on one line: "exit status 3", "HTTP 200", "timed out after 5s" */
    const char *errors;     /* the end of its stderr */
    const char *last_error; /* the line of those that says most, or "" */
    const char *state;      /* `job.state`, if the run left one that is to be kept */
    uint64_t duration;
    bool starved;               /* it never began, for want of descriptors, processes or memory */
    const char *warning;        /* about processes that had to be ended, or NULL */
    const char *detached;       /* about those that were left running, or NULL */
    uint64_t response_time;     /* of a check's last attempt, or 0 if no answer came */
    int64_t certificate_expiry; /* Unix seconds, or 0 */
};

/* A heartbeat's record, in Unix milliseconds. */
struct ph_pings {
    int64_t since; /* when the daemon began to wait for them */
    int64_t last;  /* or 0 */
};

static inline int64_t ph_ping_due(const struct ph_pings *pings,
                                  const struct ph_heartbeat *heartbeat)
{
    return (pings->last ? pings->last : pings->since) + (int64_t)(heartbeat->within / PH_MS);
}

/* Only the callbacks and `data` need to outlive ph_execute(). */
struct ph_execution_options {
    const struct ph_spec *spec;
    const char *event, *state; /* JSON; the state may be NULL */
    const json_t *args;        /* more options for a script's `phased run`; an array, or NULL */
    bool plain_stdout;         /* is not masked */
    /* Returns false to have the process wait for ph_supervisor_resume(). */
    bool (*on_line)(void *data, const struct ph_line *line);
    /* Last, and never inside a call of this header. The execution is gone. */
    void (*on_end)(void *data, const struct ph_run_outcome *outcome);
    void *data;
    const struct ph_pings *pings; /* NULL outside the daemon */
};

struct ph_execution {
    struct ph_execution_options options;
    struct ph_loop *loop;
    struct ph_supervisor *supervisor;
    const struct ph_job_ops *kind;
    uint64_t started, timeout, stop_timeout;
    struct ph_timer timer;
    struct ph_task ender;
    /* A check's output, which it has only if it fails: adds lines, which need not be masked. */
    void (*explain)(const struct ph_execution *execution, struct ph_buffer *out);
    char *failure; /* why it was stopped, or could not start */
    pid_t pid;     /* of its first process, or 0 */
    bool starved;
    bool service;
    bool may_finish;  /* it succeeds if it exits with 0 once interrupted; the caller sets this */
    bool interrupted; /* by ph_execution_interrupt(), before it had failed or finished */
    bool stopping;    /* ph_execution_stop() has been called */
    bool finished;    /* its work is done, so that a stop no longer makes it fail */
};

struct ph_execution *ph_execute(struct ph_supervisor *supervisor,
                                const struct ph_execution_options *options);

/* Makes it fail for `reason`. Its processes get SIGTERM, and SIGKILL after `timeout`. */
void ph_execution_stop(struct ph_execution *execution, const char *reason, uint64_t timeout);

/* The same, for a reason that is no fault of the run. */
void ph_execution_interrupt(struct ph_execution *execution, const char *reason, uint64_t timeout);

/* For the kinds: reports the outcome, unless `failure` overrides it, and frees the execution. */
void ph_execution_end(struct ph_execution *execution, struct ph_run_outcome outcome);

#endif
