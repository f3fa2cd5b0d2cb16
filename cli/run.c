/* phased run */
#include "cli/config.h"
#include "cli/simulation.h"
#include "inspect/simulation/virtual_clock.h"

int ph_command_run(const struct ph_cli *cli)
{
    static struct ph_js_options program;
    static struct ph_session session = {.program = &program, .timeout_status = PH_EXIT_FAILED};
    if (cli->trace_calls && (!cli->trace || cli->schedule || ph_cli_names_config(cli)))
        return ph_cli_error("--trace-calls goes with --trace, in a plain run of a script or page");
    if (cli->schedule)
        return ph_cli_replay(cli);
    if (cli->mock || cli->live)
        return ph_cli_error("--mock and --live are for compare, explore and run --schedule");
    if (cli->grep || cli->async_mocks)
        return ph_cli_error("%s is for explore and run --schedule",
                            cli->grep ? "--grep" : "--async-mocks");
    bool virtual = cli->clock && strcmp(cli->clock, "virtual") == 0;
    if (cli->clock && !virtual && strcmp(cli->clock, "real") != 0)
        return ph_cli_error("there is no clock '%s'; use real or virtual", cli->clock);
    if (ph_cli_duration("--timeout", cli->timeout, &session.timeout))
        return PH_EXIT_USAGE;
    if (ph_cli_names_config(cli))
        return ph_cli_run_config(cli);
    if (ph_cli_program(cli, &program, &session.mode) ||
        ph_cli_inherit_job(&program, &session.mode) ||
        ph_cli_trace(cli, &session.format, &session.trace_fd))
        return PH_EXIT_USAGE;

    session.mode = session.mode ? session.mode : &ph_mode_node;
    session.calls = cli->trace_calls;
    session.timeout_text = cli->timeout;
    session.world = ph_world_real;
    session.clock = virtual ? ph_virtual_clock_begin(&session.world) : NULL;
    if (!ph_session_open(&session))
        return PH_EXIT_FAILED;
    ph_session_run();
}
