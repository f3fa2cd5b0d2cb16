/* What a job's settings owe to other jobs. */
#ifndef PH_DAEMON_CONFIG_LINKS_H
#define PH_DAEMON_CONFIG_LINKS_H

#include "daemon/config/job.h"

/* Resolves the `on_*` keys, then what depends on whether a job has a trigger. */
void ph_config_link(struct ph_config *config, const struct ph_job_links *links);

#endif
