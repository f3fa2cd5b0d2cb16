/*
 * The daemon's log. A pool thread writes it, so no reader or disk can block
 * the loop. While it lags, jobs' output waits; once it stalls, lines are
 * dropped and counted, and jobs go on.
 */
#ifndef PH_DAEMON_LOG_LOG_H
#define PH_DAEMON_LOG_LOG_H

#include "base/buffer.h"
#include "daemon/time/timestamp.h"
#include "process/tree.h"

/* A line of output, or a piece of one that is over the limit or has no end. */
struct ph_line {
    int fd;
    const char *bytes;
    size_t size;
    bool ended; /* by a newline, which is not among the bytes */
};

enum ph_level { PH_INFO, PH_WARNING, PH_ERROR };

struct ph_log {
    struct ph_supervisor *supervisor;
    const struct ph_zone *zone;
    bool json;
    char *path; /* NULL: stderr */

    struct ph_buffer pending;
    struct ph_task flusher;
    struct ph_timer stall_timer;
    bool stalled, holds_jobs;
    uint64_t dropped, unreported;
    int error; /* of the last write */
    int64_t stamped;
    struct ph_timestamp stamp;

    /* The thread's, while `work` is active. */
    struct ph_work work;
    struct {
        struct ph_buffer bytes;
        char *path;
        int fd, error;
    } batch;
};

void ph_log_open(struct ph_log *log, struct ph_supervisor *supervisor);

/* Whether the file can be opened for a log. NULL, for stderr, can. */
bool ph_log_try(const char *path, struct ph_problem *problem);

/* Borrows the zone. A file that is moved or removed is made again by the next line. */
void ph_log_configure(struct ph_log *log, const char *path, bool json, const struct ph_zone *zone);

/* The daemon's own words, masked. `job` may be NULL. */
void ph_log(struct ph_log *log, enum ph_level level, const char *job, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Returns false if the job should wait for ph_supervisor_resume(). */
bool ph_log_output(struct ph_log *log, const char *job, const struct ph_line *line);

bool ph_log_is_idle(const struct ph_log *log);

/* Only while idle. */
void ph_log_close(struct ph_log *log);

#endif
