/* libyaml's errors, reworded as what to change. */
#ifndef PH_DAEMON_CONFIG_YAML_ERRORS_H
#define PH_DAEMON_CONFIG_YAML_ERRORS_H

#include <yaml.h>

#include "daemon/config/errors.h"

/* Adds the error that stopped `yaml` in `text`. */
void ph_yaml_explain(const yaml_parser_t *yaml, const char *text, struct ph_config_errors *errors);

#endif
