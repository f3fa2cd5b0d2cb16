/* What compare, explore and a replay share: a program that is run more than once. */
#ifndef PH_CLI_SIMULATION_H
#define PH_CLI_SIMULATION_H

#include "cli/program.h"
#include "inspect/simulation/fork_server.h"

#define PH_RUN_TIMEOUT (10 * PH_SECOND)

/*
 * Fills in the simulation and its program, which may be a config's job, and begins it.
 * `*mode` is NULL unless something implies one. Returns 0 or PH_EXIT_USAGE.
 */
int ph_cli_simulate(const struct ph_cli *cli, struct ph_simulation *simulation,
                    const struct ph_mode **mode);

/* Leaves `*seed` as it is without --seed. Returns 0 or PH_EXIT_USAGE. */
int ph_cli_seed(const struct ph_cli *cli, uint32_t *seed);

/* `phased run --schedule ID` */
int ph_cli_replay(const struct ph_cli *cli);

int ph_command_compare(const struct ph_cli *cli);
int ph_command_explore(const struct ph_cli *cli);

#endif
