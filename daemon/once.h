/* `phased run CONFIG`: jobs run once each, in the foreground, with no schedules or alerts. */
#ifndef PH_DAEMON_ONCE_H
#define PH_DAEMON_ONCE_H

#include <jansson.h>

#include "daemon/config/config.h"

/*
 * Runs `only`, or if that is NULL each job that needs no webhook or alert to call
 * it. `args` is as in struct ph_execution_options. Returns the status to exit with.
 */
int ph_run_once(struct ph_config *config, const struct ph_spec *only, const json_t *args);

#endif
