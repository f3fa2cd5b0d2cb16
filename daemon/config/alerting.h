/* A job's `notify`, `remind` and `maintenance`. */
#ifndef PH_DAEMON_CONFIG_ALERTING_H
#define PH_DAEMON_CONFIG_ALERTING_H

#include "daemon/config/fields.h"

struct ph_alerting ph_config_read_alerting(const struct ph_field *notify,
                                           const struct ph_field *remind,
                                           const struct ph_field *maintenance);

#endif
