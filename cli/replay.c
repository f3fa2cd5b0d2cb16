/* phased run --schedule */
#include "cli/simulation.h"

/* A silent run comes first, so that a schedule which does not fit prints nothing at all. */
static int replay(struct ph_fork_server *server, const struct ph_schedule *schedule,
                  uint64_t timeout, const struct ph_trace_format *format, int trace_fd)
{
    struct ph_sim_run *run = ph_fork_server_prepare(server, schedule, timeout);
    bool fine = ph_fork_server_run(server);
    if (fine && (run->diverged || run->schedule.fingerprint != schedule->fingerprint))
        return ph_cli_error(
            "this schedule does not fit the program, which no longer makes the same "
            "callbacks and choices; explore it again");
    if (fine) {
        ph_fork_server_prepare(server, schedule, timeout)->inherits_output = true;
        run->format = format;
        run->trace_fd = trace_fd;
        fine = ph_fork_server_run(server);
    }
    return fine             ? server->status
           : ph_interrupted ? 128 + ph_interrupted
                            : ph_cli_error("%s", run->explanation);
}

int ph_cli_replay(const struct ph_cli *cli)
{
    static struct ph_schedule schedule;
    static struct ph_simulation simulation;
    const struct ph_trace_format *format;
    const struct ph_mode *mode;
    uint64_t timeout = PH_RUN_TIMEOUT;
    int trace_fd;
    if (!ph_schedule_parse(cli->schedule, &schedule))
        return ph_cli_error("'%s' is no schedule ID; copy a whole one from phased explore",
                            cli->schedule);
    if (cli->mode && cli->mode != schedule.mode)
        return ph_cli_error("this schedule is for mode %s", ph_mode_name(schedule.mode));
    if (ph_cli_duration("--timeout", cli->timeout, &timeout) ||
        ph_cli_trace(cli, &format, &trace_fd) || ph_cli_simulate(cli, &simulation, &mode))
        return PH_EXIT_USAGE;
    simulation.program->test_globals = simulation.explores = true;

    struct ph_fork_server server;
    int error = ph_fork_server_open(&server, &simulation, &schedule, NULL);
    int status = error ? ph_cli_error("cannot start a run: %s", strerror(-error))
                       : replay(&server, &schedule, timeout, format, trace_fd);
    ph_fork_server_close(&server);
    ph_simulation_end(&simulation);
    return status;
}
