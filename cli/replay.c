/* phased run --schedule */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/simulation.h"
#include "inspect/trace/page.h"

struct replay {
    struct ph_fork_server server;
    struct ph_schedule schedule;
    uint64_t timeout;
    const struct ph_trace_format *format; /* may be NULL */
    int trace_fd;
    int log_fds[2]; /* for a page: the ordinary order's log, and the schedule's */
};

static int failure(const struct replay *replay)
{
    return ph_interrupted ? 128 + ph_interrupted
                          : ph_cli_error("%s", replay->server.run->explanation);
}

static struct ph_sim_run *prepare(struct replay *replay, const struct ph_trace_format *format,
                                  int fd)
{
    struct ph_sim_run *run =
        ph_fork_server_prepare(&replay->server, &replay->schedule, replay->timeout);
    run->format = format;
    run->trace_fd = fd;
    return run;
}

/* Shows the run that has just ended beside the ordinary order. Returns the exit status. */
static int write_page(struct replay *replay)
{
    int status = replay->server.status;
    struct ph_buffer verdict = {0};
    ph_buffer_text(&verdict,
                   status ? "This schedule fails, after it departs" : "This schedule departs");
    ph_buffer_text(&verdict, " from the ordinary order:\n");
    ph_buffer_text(&verdict, replay->server.run->explanation);
    prepare(replay, &ph_trace_log, replay->log_fds[0])->schedule.count = 0;
    if (ph_fork_server_run(&replay->server)) {
        struct ph_buffer ordinary = ph_read_output(replay->log_fds[0]),
                         other = ph_read_output(replay->log_fds[1]);
        int error =
            ph_page_write(replay->trace_fd, (const char *[]){ordinary.bytes, other.bytes}, 2,
                          &(struct ph_page_notes){.verdict = verdict.bytes, .replay = true});
        status = error ? ph_cli_error("cannot write the trace: %s", strerror(-error)) : status;
        ph_buffer_free(&ordinary);
        ph_buffer_free(&other);
    } else {
        status = failure(replay);
    }
    ph_buffer_free(&verdict);
    return status;
}

/* A silent run comes first, so that a schedule which does not fit prints nothing at all. */
static int perform(struct replay *replay)
{
    struct ph_sim_run *run = prepare(replay, NULL, -1);
    if (!ph_fork_server_run(&replay->server))
        return failure(replay);
    if (run->diverged || run->schedule.fingerprint != replay->schedule.fingerprint)
        return ph_cli_error(
            "this schedule does not fit the program, which makes other callbacks or choices.\n"
            "Give it the same --async-mocks, --grep, --click, --mock and arguments as the search.\n"
            "If the program has changed, explore it again.");
    bool beside = replay->format == &ph_trace_page && replay->schedule.count;
    prepare(replay, beside ? &ph_trace_log : replay->format,
            beside ? replay->log_fds[1] : replay->trace_fd);
    run->inherits_output = true;
    run->explains = beside;
    if (!ph_fork_server_run(&replay->server))
        return failure(replay);
    return beside ? write_page(replay) : replay->server.status;
}

int ph_cli_replay(const struct ph_cli *cli)
{
    static struct replay replay = {.timeout = PH_RUN_TIMEOUT};
    static struct ph_simulation simulation;
    const struct ph_mode *mode;
    if (!ph_schedule_parse(cli->schedule, &replay.schedule))
        return ph_cli_error("'%s' is no schedule ID; copy a whole one from phased explore",
                            cli->schedule);
    if (cli->mode && cli->mode != replay.schedule.mode)
        return ph_cli_error("this schedule is for mode %s", ph_mode_name(replay.schedule.mode));
    if (ph_cli_duration("--timeout", cli->timeout, &replay.timeout) ||
        ph_cli_trace(cli, &replay.format, &replay.trace_fd) ||
        ph_cli_simulate(cli, &simulation, &mode))
        return PH_EXIT_USAGE;
    simulation.program->test_globals = simulation.explores = true;

    int error = 0;
    for (size_t i = 0; replay.format == &ph_trace_page && i < PH_COUNT(replay.log_fds); i++)
        if ((replay.log_fds[i] = memfd_create("log", MFD_CLOEXEC)) < 0)
            error = -errno;
    error =
        error ? error : ph_fork_server_open(&replay.server, &simulation, &replay.schedule, NULL);
    int status =
        error ? ph_cli_error("cannot start a run: %s", strerror(-error)) : perform(&replay);
    ph_fork_server_close(&replay.server);
    ph_simulation_end(&simulation);
    return status;
}
