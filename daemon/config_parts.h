/* The parts that reading a config is split into. */
#ifndef PH_DAEMON_CONFIG_PARTS_H
#define PH_DAEMON_CONFIG_PARTS_H

#include "daemon/fields.h"

/* config_place.c */

/* A config with only its path and folder set, and its text; or NULL after a mistake. */
struct ph_config *ph_config_open(const char *path, struct ph_buffer *text,
                                 struct ph_mistakes *mistakes);

/* Reads the env_file, then settles the state folder. */
void ph_config_read_place(const struct ph_field *env_file, const struct ph_field *state);

/* config_job.c */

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

/* config_http.c */

const struct ph_http_spec *ph_config_read_http(const struct ph_field *http);

/* config_links.c */

/* Resolves on_failure and on_recovery, then what depends on whether a job has a trigger. */
void ph_config_link(struct ph_config *config, const struct ph_job_links *links);

#endif
