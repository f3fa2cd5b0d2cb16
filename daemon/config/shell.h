/* The variables that a shell command refers to. */
#ifndef PH_DAEMON_CONFIG_SHELL_H
#define PH_DAEMON_CONFIG_SHELL_H

#include <stdbool.h>

/*
 * Calls `visit` for each $NAME and ${NAME…}, even in quotes, where another shell may expand it.
 * `needed` is true where this shell expands it with no default, and the command does not set it.
 */
void ph_shell_variables(const char *command,
                        void (*visit)(void *data, const char *name, bool needed), void *data);

#endif
