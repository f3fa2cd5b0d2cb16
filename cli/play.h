#ifndef PH_CLI_PLAY_H
#define PH_CLI_PLAY_H

#include "cli/cli.h"

int ph_command_play(const struct ph_cli *cli);

#endif
