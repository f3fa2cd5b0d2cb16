/* The commands that take a config, and what they share. */
#ifndef PH_CLI_CONFIG_H
#define PH_CLI_CONFIG_H

#include "cli/cli.h"
#include "daemon/config.h"

/* The first operand, with --mode applied; or NULL after printing every mistake. */
struct ph_config *ph_cli_config(const struct ph_cli *cli);

/* The job that --job names, or NULL after printing that there is none. */
const struct ph_spec *ph_cli_job(const struct ph_cli *cli, const struct ph_config *config);

/* `phased run CONFIG`. Returns the exit status. */
int ph_cli_run_config(const struct ph_cli *cli);

int ph_command_serve(const struct ph_cli *cli);
int ph_command_check(const struct ph_cli *cli);
int ph_command_ctl(const struct ph_cli *cli);

#endif
