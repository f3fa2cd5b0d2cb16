/* How one of a job's keys combines with its default. */
#ifndef PH_DAEMON_CONFIG_DEFAULTS_H
#define PH_DAEMON_CONFIG_DEFAULTS_H

#include "daemon/config/fields.h"

/*
 * An absent field becomes the fallback, and a map gains the fallback's other entries. A bare
 * value counts as a map with the one key `shorthand`, unless that is NULL.
 */
void ph_field_inherit(struct ph_field *field, const struct ph_field *fallback,
                      const char *shorthand);

/*
 * Makes a `defaults` with an anchor absent, with a warning. That is YAML's usual way to share
 * settings with only the jobs that merge them.
 */
void ph_defaults_pass_over_template(struct ph_field *defaults);

/* Whether it is written as null or left empty, which turns a default off. */
bool ph_field_is_null(const struct ph_field *field);

#endif
