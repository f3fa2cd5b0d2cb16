/* The variables that a job's code names. It gets those of the env_file, and their values are
 * masked. */
#ifndef PH_DAEMON_CONFIG_IMPORTS_H
#define PH_DAEMON_CONFIG_IMPORTS_H

#include "daemon/config/fields.h"

struct ph_imports {
    struct ph_spec *spec;
    struct ph_reader *reader;
    const struct ph_field *code;
    struct ph_table seen;
    struct ph_buffer pairs;
};

/* After the spec's `env` has been read. `code` is the field that gives the job its kind. */
void ph_imports_begin(struct ph_imports *imports, struct ph_spec *spec,
                      const struct ph_field *code);

/* Each $NAME of a command. Warns of those that nothing sets. */
void ph_imports_from_shell(struct ph_imports *imports, const char *command);

/* Each word of a script that is the name of a variable. */
void ph_imports_from_script(struct ph_imports *imports, const char *source);

/* The same for each shell script, or file with a #! line, whose path is a word of the command. */
void ph_imports_from_files(struct ph_imports *imports, const char *command);

/* Sets the spec's `imported`, and frees the rest. */
void ph_imports_finish(struct ph_imports *imports);

#endif
