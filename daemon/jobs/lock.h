/*
 * The bytes of the state folder's lock file, by which the daemon and each `phased run CONFIG` keep
 * out of each other's way. The kernel frees a process's locks when it ends. `fd` may be -1.
 */
#ifndef PH_DAEMON_JOBS_LOCK_H
#define PH_DAEMON_JOBS_LOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "daemon/config/config.h"

enum { PH_LOCK_DAEMON, PH_LOCK_SCHEMA, PH_LOCK_FIRST_JOB };

/* How often a run that waits for another process looks again. */
#define PH_LOCK_POLL (100 * PH_MS)

/* Whether the job's runs exclude each other. */
static inline bool ph_lock_is_needed(const struct ph_spec *spec)
{
    return spec->service || spec->overlap != PH_OVERLAP_ALLOW;
}

/* Fails if another process runs the job, or is next in line to. Never blocks. */
bool ph_lock_take(int fd, const char *job);

/* Makes this process the next in line, if none is. A busy daemon would else never let it in. */
void ph_lock_line_up(int fd, const char *job);

/* Gives up the job, and any place in line. */
void ph_lock_release(int fd, const char *job);

/* Whether another process runs the job. */
bool ph_lock_is_taken(int fd, const char *job);

/* The pid of a daemon of phased 0.1.0, which locks the whole file, or 0. */
int ph_lock_old_daemon(int fd);

/* A process that saves a `job.state` changes the stamp, so that the daemon reads it again. */
uint64_t ph_lock_stamp(int fd);
void ph_lock_restamp(int fd);

#endif
