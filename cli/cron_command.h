/* What a crontab's command needs to become a job. */
#ifndef PH_CLI_CRON_COMMAND_H
#define PH_CLI_CRON_COMMAND_H

#include "base/buffer.h"

/* Adds a short name for it, mostly that of its program. */
void ph_cron_command_name(struct ph_buffer *name, const char *command);

/* Adds the part of a text that may stand in a name. */
void ph_cron_name_part(struct ph_buffer *name, const char *text);

/* Whether it starts something with `&`, which cron lets run on and phased would end. */
bool ph_cron_command_forks(const char *command);

/* Whether it sends stdout or stderr somewhere other than to each other. */
bool ph_cron_command_redirects(const char *command);

/* Adds a script for a Bourne shell that gives the command its input, and waits for what it forks.
 */
void ph_cron_command_script(struct ph_buffer *script, const char *command, const char *input);

#endif
