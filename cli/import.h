/* phased import */
#ifndef PH_CLI_IMPORT_H
#define PH_CLI_IMPORT_H

#include "cli/cli.h"

int ph_command_import(const struct ph_cli *cli);

#endif
