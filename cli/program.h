/* What run, compare and explore share: the program, and how to watch it. */
#ifndef PH_CLI_PROGRAM_H
#define PH_CLI_PROGRAM_H

#include "cli/cli.h"
#include "inspect/trace/session.h"

bool ph_cli_is_page(const struct ph_js_options *program);

/* Each of these returns 0, or PH_EXIT_USAGE after saying what is wrong. */

/* Fills in the program that the command line names. `*mode` is NULL unless one is implied. */
int ph_cli_program(const struct ph_cli *cli, struct ph_js_options *program,
                   const struct ph_mode **mode);

/* Leaves `*duration` as it is if `text` is NULL. */
int ph_cli_duration(const char *option, const char *text, uint64_t *duration);

/* Opens the target of --trace. `*format` is NULL without that option. */
int ph_cli_trace(const struct ph_cli *cli, const struct ph_trace_format **format, int *fd);

#endif
