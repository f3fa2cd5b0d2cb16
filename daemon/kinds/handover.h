/* A `script` or `file` job as a program of this process, and its way there from the daemon. */
#ifndef PH_DAEMON_KINDS_HANDOVER_H
#define PH_DAEMON_KINDS_HANDOVER_H

#include "daemon/config/config.h"
#include "js/host/host.h"

/* The settings of a job whose kind `is_script`. */
struct ph_job_script {
    const char *source, *file; /* one is NULL */
    const char *holder;        /* the config, or the included file that has the source */
    unsigned line;             /* of the source's first, in that file */
    const struct ph_mode *mode;
    const char *html;
    const char **clicks; /* ends in NULL */
    bool polyfill;
};

/*
 * For a run by hand with no `job.state`: sets the job's source or file, page settings and `job` in
 * `options`, puts its `env` in the environment, and changes to its folder. The options borrow from
 * the job's config. Returns its mode, or NULL if it is no script or the folder has gone.
 */
const struct ph_mode *ph_job_enter(const struct ph_spec *spec, struct ph_js_options *options,
                                   struct ph_problem *problem);

/* Adds what ph_job_inherit() needs to `out`; with `secrets`, also what to mask. */
void ph_job_hand_over(struct ph_buffer *out, const struct ph_spec *spec, const char *event,
                      const char *state, bool secrets);

/* Whether a daemon started this process for a job. */
bool ph_job_is_handed_over(void);

/* Enters that job, with its event and state, as ph_job_enter() does. */
const struct ph_mode *ph_job_inherit(struct ph_js_options *options, struct ph_problem *problem);

#endif
