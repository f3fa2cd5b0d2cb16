/* Reading one job's keys. */
#ifndef PH_DAEMON_CONFIG_JOB_H
#define PH_DAEMON_CONFIG_JOB_H

#include "daemon/config/fields.h"

#define PH_DATES_ASSUMED                                                                           \
    "the time zone gives no dates for summer time, so those of the USA apply, as they do for "     \
    "`date`: write a name such as `Europe/Berlin`"

struct ph_job_context {
    const struct ph_mode *forced_mode, *default_mode; /* either may be NULL */
    bool listens;
    struct ph_syntax *syntax;
    const struct ph_field *defaults; /* the config's */
    struct ph_table users, zones;    /* that jobs have named so far */
};

/* What is left of a job until all jobs are known. */
struct ph_job_links {
    struct ph_field on[PH_EDGES], timeout, restart, retries;
    bool inherits_on[PH_EDGES], inherits_restart, inherits_retries; /* from `defaults` */
};

void ph_config_read_job(struct ph_spec *spec, const struct ph_field *job,
                        struct ph_job_context *context, struct ph_job_links *links);

#endif
