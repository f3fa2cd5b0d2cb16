/* ${VAR} and ${VAR:-default}, from the environment or else a config's env_file. */
#ifndef PH_DAEMON_CONFIG_VARIABLES_H
#define PH_DAEMON_CONFIG_VARIABLES_H

#include "daemon/config/errors.h"
#include "daemon/util/memory.h"
#include "daemon/util/table.h"

/* Starts zeroed. */
struct ph_variables {
    struct ph_table from_file, used;
    struct ph_arena arena;
    size_t expanded_bytes;
    struct ph_config_errors *warnings; /* may be NULL */
};

/* Reads NAME=value lines. Errors are put at `line` of the config, and never quote the file. */
void ph_variables_read(struct ph_variables *variables, const char *path,
                       struct ph_config_errors *errors, unsigned line);

/* The length of the name that the text begins with, or 0. */
size_t ph_variable_name_length(const char *at);

/* Returns the value, which is masked from now on; or NULL. */
const char *ph_variables_use(struct ph_variables *variables, const char *name);

/* Returns the text, expanded, in `arena`; or NULL after an error. */
const char *ph_variables_expand(struct ph_variables *variables, const char *text,
                                struct ph_arena *arena, struct ph_config_errors *errors,
                                unsigned line);

void ph_variables_free(struct ph_variables *variables);

#endif
