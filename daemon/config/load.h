/* Reading a config file. */
#ifndef PH_DAEMON_CONFIG_LOAD_H
#define PH_DAEMON_CONFIG_LOAD_H

#include "daemon/config/config.h"

/*
 * `kinds` ends in NULL. `mode`, unless NULL, overrides the file's modes. Returns a config held
 * once, or NULL with every error described in `report`.
 */
struct ph_config *ph_config_load(const char *path, const struct ph_job_ops *const *kinds,
                                 const struct ph_mode *mode, struct ph_buffer *report);

#endif
