/* The syntax of a crontab, as Debian's cron reads it. */
#ifndef PH_CLI_CRONTAB_H
#define PH_CLI_CRONTAB_H

#include <stdbool.h>

#include "daemon/util/memory.h"

enum ph_crontab_kind {
    PH_CRONTAB_BLANK,
    PH_CRONTAB_COMMENT,
    PH_CRONTAB_VARIABLE,
    PH_CRONTAB_ENTRY
};

struct ph_crontab_line {
    enum ph_crontab_kind kind;
    const char *text;         /* with no blanks at its start */
    const char *name, *value; /* of a variable; the value is NULL if its quotes do not match */
    const char *schedule;     /* of an entry: its nickname, or up to five fields */
    const char *rest;         /* of an entry: the user, if there is one, and the command */
};

/* Reads the line at `*text`, and steps to the next. */
struct ph_crontab_line ph_crontab_next(const char **text, struct ph_arena *arena);

/* Returns the word at `*text`, and steps past the blanks after it. */
const char *ph_crontab_word(const char **text, struct ph_arena *arena);

/* Whether the entries look as if they had a user's name before each command. */
bool ph_crontab_has_users(const char *text);

/* Splits at the first bare `%`. `input` is what the command reads: whole lines, or "". */
void ph_crontab_split(const char *text, struct ph_arena *arena, const char **command,
                      const char **input);

#endif
