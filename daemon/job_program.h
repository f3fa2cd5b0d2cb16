/* A `script` or `file` job as a program of this process, and its way there from the daemon. */
#ifndef PH_DAEMON_JOB_PROGRAM_H
#define PH_DAEMON_JOB_PROGRAM_H

#include "daemon/config.h"
#include "js/host/host.h"

/* A script's process finds its job in this descriptor, and leaves `job.state` there. */
enum { PH_HANDOVER_FD = 3 };
#define PH_HANDOVER_VARIABLE "PHASED_HANDOVER"

/*
 * Sets the job's source or file, page settings and `job` in `options`, puts its
 * `env` in the environment, and changes to its folder. Run it in spec->mode.
 * `event` and `state` are JSON, or NULL for a run by hand and for {}.
 *
 * The options borrow from the job's config. Returns false for a `command` or
 * `http` job, or if the folder has gone.
 */
bool ph_job_enter(const struct ph_spec *spec, const char *event, const char *state,
                  struct ph_js_options *options, struct ph_problem *problem);

/* Adds what ph_job_inherit() needs to `out`; with `secrets`, also what to mask. */
void ph_job_hand_over(struct ph_buffer *out, const struct ph_spec *spec, const char *event,
                      const char *state, bool secrets);

/* Whether a daemon started this process for a job. */
bool ph_job_is_handed_over(void);

/* Enters that job and returns it, to live as long as the process; or NULL. */
const struct ph_spec *ph_job_inherit(struct ph_js_options *options, struct ph_problem *problem);

#endif
