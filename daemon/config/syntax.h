/* Finds the syntax error of a script, or of one in a page, by compiling it. Nothing is run. */
#ifndef PH_DAEMON_CONFIG_SYNTAX_H
#define PH_DAEMON_CONFIG_SYNTAX_H

#include "daemon/util/problem.h"

enum ph_code_kind { PH_SCRIPT_TEXT, PH_SCRIPT_FILE, PH_PAGE_TEXT, PH_PAGE_FILE, PH_CODE_KINDS };

struct ph_syntax;

struct ph_syntax_error {
    unsigned line; /* in the text or the file, from 1 */
    struct ph_problem problem;
};

struct ph_syntax *ph_syntax_new(void);
void ph_syntax_free(struct ph_syntax *syntax);

/* Borrows `text`, which for a file is its path. Returns false if it found an error. */
bool ph_syntax_check(struct ph_syntax *syntax, enum ph_code_kind kind, const char *text,
                     struct ph_syntax_error *error);

#endif
