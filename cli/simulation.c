#include "cli/simulation.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/config.h"

static int enter_job(const struct ph_cli *cli, struct ph_js_options *program,
                     const struct ph_mode **mode)
{
    /* The program points into it until the process ends. Unless volatile, it is optimised away,
     * and LeakSanitizer then reports the config. */
    static struct ph_config *volatile config;
    if (!(config = ph_cli_config(cli)))
        return PH_EXIT_USAGE;
    if (!cli->job)
        return ph_cli_error("%s is a config; name one of its jobs with --job NAME",
                            cli->operands[0]);
    const struct ph_spec *spec = ph_cli_job(cli, config);
    struct ph_problem problem;
    if (!spec)
        return PH_EXIT_USAGE;
    ph_buffer_out_of_memory = NULL; /* a script is told, and may go on */
    return (*mode = ph_job_enter(spec, program, &problem)) ? 0 : ph_cli_error("%s", problem.text);
}

int ph_cli_simulate(const struct ph_cli *cli, struct ph_simulation *simulation,
                    const struct ph_mode **mode)
{
    static struct ph_js_options program;
    *simulation = (struct ph_simulation){.program = &program, .live = cli->live, .grep = cli->grep};
    simulation->async_mocks = cli->async_mocks;
    simulation->saves_source = cli->source_name != NULL;
    if (cli->clock && strcmp(cli->clock, "virtual") != 0)
        return ph_cli_error("a repeated run always has the virtual clock, not '%s'", cli->clock);
    if (cli->mock && !(simulation->mock = realpath(cli->mock, NULL)))
        return ph_cli_error("cannot read %s: %s", cli->mock, strerror(errno));
    if (ph_cli_names_config(cli) ? enter_job(cli, &program, mode)
                                 : ph_cli_program(cli, &program, mode))
        return PH_EXIT_USAGE;
    int error = ph_simulation_begin(simulation);
    return error ? ph_cli_error("cannot make a scratch folder in /dev/shm: %s", strerror(-error))
                 : 0;
}

int ph_cli_seed(const struct ph_cli *cli, uint32_t *seed)
{
    if (!cli->seed)
        return 0;
    char *end;
    unsigned long long value = strtoull(cli->seed, &end, 10);
    if (*end || end == cli->seed || value > UINT32_MAX)
        return ph_cli_error("--seed takes a whole number below 2^32, not '%s'", cli->seed);
    *seed = (uint32_t)value;
    return 0;
}
