/* The commands that take a config, and what they share. */
#ifndef PH_CLI_CONFIG_H
#define PH_CLI_CONFIG_H

#include <jansson.h>

#include "cli/cli.h"
#include "daemon/config/location.h"
#include "daemon/kinds/handover.h"

/* The first operand, with --mode applied; or NULL after printing every error. */
struct ph_config *ph_cli_config(const struct ph_cli *cli);

/* The job that --job names, or NULL after printing that there is none. */
const struct ph_spec *ph_cli_job(const struct ph_cli *cli, const struct ph_config *config);

/* Whether `phased run` was given a config, rather than a program or a job to take over. */
bool ph_cli_names_config(const struct ph_cli *cli);

/*
 * In a process that a daemon started for a job, makes that job the program.
 * Elsewhere it does nothing. Returns 0, or PH_EXIT_USAGE after saying why not.
 */
int ph_cli_inherit_job(struct ph_js_options *program, const struct ph_mode **mode);

/* The options that a script's own process acts on. It runs in the config's folder. */
json_t *ph_cli_script_options(const struct ph_cli *cli);

/* `phased run CONFIG`. Returns the exit status. */
int ph_cli_run_config(const struct ph_cli *cli);

int ph_command_serve(const struct ph_cli *cli);
int ph_command_check(const struct ph_cli *cli);
int ph_command_ctl(const struct ph_cli *cli);

/* Actions of ctl. They take the request with its `job` set, and return the exit status. */
int ph_ctl_history(const struct ph_cli *cli, json_t *request);
int ph_ctl_logs(const struct ph_cli *cli, json_t *request);

/* Whether ctl has this action, and its actions for --help. */
bool ph_ctl_has_action(const char *word);
void ph_ctl_explain(void);

#endif
