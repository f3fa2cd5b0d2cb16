/* Doing what a job says, once: in a child process, or as an HTTP check on this loop. */
#ifndef PH_DAEMON_EXECUTION_H
#define PH_DAEMON_EXECUTION_H

#include <jansson.h>

#include "daemon/config.h"
#include "daemon/process.h"

/* From SIGTERM to SIGKILL, where nothing says otherwise. */
#define PH_KILL_PATIENCE (2 * PH_SECOND)

/* Valid during on_end. Its text is masked. */
struct ph_outcome {
    bool ok;
    int status;             /* to exit with: the process's own, else 0 or 1 */
    const char *result;     /* on one line: "exit status 3", "HTTP 200", "timed out after 5s" */
    const char *errors;     /* the end of its stderr */
    const char *last_error; /* the line of those that says most, or "" */
    const char *state;      /* `job.state`, if the process left one and exited with 0 */
    uint64_t duration;
    bool starved; /* it never began, for want of descriptors, processes or memory */
};

/* A line of output, or a piece of one that is over the limit or has no end. */
struct ph_line {
    int fd;
    const char *bytes;
    size_t size;
    bool ended; /* by a newline, which is not among the bytes */
};

/* Only the callbacks and `data` need to outlive ph_execute(). */
struct ph_order {
    const struct ph_spec *spec;
    const char *event, *state; /* JSON; the state may be NULL */
    const json_t *args;        /* more options for a script's `phased run`; an array, or NULL */
    bool plain_stdout;         /* is not masked */
    /* Returns false to have the process wait for ph_children_resume(). */
    bool (*on_line)(void *data, const struct ph_line *line);
    /* Last, and never inside a call of this header. The execution is gone. */
    void (*on_end)(void *data, const struct ph_outcome *outcome);
    void *data;
};

struct ph_execution {
    struct ph_order order;
    struct ph_loop *loop;
    const struct ph_executor *executor;
    uint64_t started, timeout;
    struct ph_timer timer;
    struct ph_task ender;
    char *failure; /* why it was stopped, or could not start */
    bool starved;
};

struct ph_execution *ph_execute(struct ph_children *children, const struct ph_order *order);

/* Makes it fail for `reason`. A process gets SIGTERM, and SIGKILL after `patience`. */
void ph_execution_stop(struct ph_execution *execution, const char *reason, uint64_t patience);

/* ---- For the two kinds ---- */

struct ph_executor {
    size_t size; /* of a struct that begins with a ph_execution */
    /* Each returns false if nothing more will happen. */
    bool (*start)(struct ph_execution *execution, struct ph_children *children);
    bool (*stop)(struct ph_execution *execution, uint64_t patience);
    void (*release)(struct ph_execution *execution);
};

extern const struct ph_executor ph_process_executor, ph_http_executor;

/* Reports the outcome, unless `failure` overrides it, and frees the execution. */
void ph_execution_end(struct ph_execution *execution, struct ph_outcome outcome);

#endif
