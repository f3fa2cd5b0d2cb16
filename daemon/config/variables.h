/* ${VAR} and ${VAR:-default}, from the environment or else a config's env_file. */
#ifndef PH_DAEMON_CONFIG_VARIABLES_H
#define PH_DAEMON_CONFIG_VARIABLES_H

#include "daemon/config/errors.h"
#include "daemon/util/memory.h"
#include "daemon/util/table.h"

/* Starts zeroed. */
struct ph_variables {
    struct ph_table from_file, masked;
    struct ph_arena arena;
    size_t expanded_bytes;
};

/* Reads NAME=value lines. Errors are put at `line` of the config, and never quote the file. */
void ph_variables_read(struct ph_variables *variables, const char *path,
                       struct ph_config_errors *errors, unsigned line);

/* Returns the text, expanded, in `arena`; or NULL after an error. Each value used is masked. */
const char *ph_variables_expand(struct ph_variables *variables, const char *text,
                                struct ph_arena *arena, struct ph_config_errors *errors,
                                unsigned line);

void ph_variables_free(struct ph_variables *variables);

#endif
