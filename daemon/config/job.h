/* Reading one job's keys. */
#ifndef PH_DAEMON_CONFIG_JOB_H
#define PH_DAEMON_CONFIG_JOB_H

#include "daemon/config/fields.h"

struct ph_job_context {
    const struct ph_mode *forced_mode, *default_mode; /* either may be NULL */
    bool listens;
    struct ph_syntax *syntax;
};

/* What is left of a job until all jobs are known. */
struct ph_job_links {
    struct ph_field on[PH_EDGES], timeout, restart;
};

void ph_config_read_job(struct ph_spec *spec, const struct ph_field *job,
                        const struct ph_job_context *context, struct ph_job_links *links);

#endif
