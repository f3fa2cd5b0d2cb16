/* phased run --schedule */
#include "cli/simulation.h"

/* A silent run comes first, so that a schedule which does not fit prints nothing at all. */
static int replay(struct ph_lane *lane, const struct ph_schedule *schedule, uint64_t timeout,
                  const struct ph_trace_format *format, int trace_fd)
{
    struct ph_trial *run = ph_lane_prepare(lane, schedule, timeout);
    bool fine = ph_lane_run(lane);
    if (fine && (run->misfit || run->schedule.fingerprint != schedule->fingerprint))
        return ph_cli_error(
            "this schedule does not fit the program, which no longer makes the same "
            "callbacks and choices; explore it again");
    if (fine) {
        ph_lane_prepare(lane, schedule, timeout)->aloud = true;
        run->format = format;
        run->trace_fd = trace_fd;
        fine = ph_lane_run(lane);
    }
    return fine             ? lane->status
           : ph_interrupted ? 128 + ph_interrupted
                            : ph_cli_error("%s", run->story);
}

int ph_cli_replay(const struct ph_cli *cli)
{
    static struct ph_schedule schedule;
    static struct ph_seal seal;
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
        ph_cli_trace(cli, &format, &trace_fd) || ph_cli_simulate(cli, &seal, &mode))
        return PH_EXIT_USAGE;
    seal.program->test_globals = true;

    struct ph_lane lane;
    int error = ph_lane_open(&lane, &seal, &schedule, NULL);
    int status = error ? ph_cli_error("cannot start a run: %s", strerror(-error))
                       : replay(&lane, &schedule, timeout, format, trace_fd);
    ph_lane_close(&lane);
    ph_seal_end(&seal);
    return status;
}
