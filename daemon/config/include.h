/* `include`: more files, whose jobs and channels join the config's own. */
#ifndef PH_DAEMON_CONFIG_INCLUDE_H
#define PH_DAEMON_CONFIG_INCLUDE_H

#include "daemon/config/fields.h"

/* An included file. Its errors' `included` points to `file`. */
struct ph_included {
    struct ph_config_file file;
    const struct ph_yaml_node *root; /* NULL if it is no YAML */
    struct ph_field defaults;        /* for its own jobs */
};

/*
 * Reads the files that `include` names. `keys` and `fields` are those of the top level, as for
 * ph_field_split(), and `text` is the config's. The files' entries are added to the fields.
 */
void ph_config_include(const struct ph_field *include, const char *text, const char *const *keys,
                       struct ph_field *fields);

/* The `defaults` of the included file that holds this field, or NULL. */
const struct ph_field *ph_included_defaults(const struct ph_field *field);

/* Calls ph_secrets_spare() for each included file. */
void ph_included_spare(const struct ph_reader *reader);

#endif
