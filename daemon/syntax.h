/* Finds a script's syntax error by compiling it. Nothing is run. */
#ifndef PH_DAEMON_SYNTAX_H
#define PH_DAEMON_SYNTAX_H

#include "daemon/config.h"

struct ph_syntax;

struct ph_syntax_error {
    unsigned line; /* in the script, from 1 */
    struct ph_problem problem;
};

struct ph_syntax *ph_syntax_new(void);
void ph_syntax_free(struct ph_syntax *syntax);

/* For a `script` or `file` job. Returns false if it found an error. */
bool ph_syntax_check(struct ph_syntax *syntax, const struct ph_spec *spec,
                     struct ph_syntax_error *error);

#endif
