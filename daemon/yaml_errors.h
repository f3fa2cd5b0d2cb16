/* libyaml's errors, reworded as what to change. */
#ifndef PH_DAEMON_YAML_ERRORS_H
#define PH_DAEMON_YAML_ERRORS_H

#include <yaml.h>

#include "daemon/mistakes.h"

/* Adds the mistake that stopped `yaml` in `text`. */
void ph_yaml_explain(const yaml_parser_t *yaml, const char *text, struct ph_mistakes *mistakes);

#endif
