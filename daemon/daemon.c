/* The daemon's start, its signals and its end. */
#include "daemon/daemon.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/jobs/registry.h"
#include "daemon/jobs/run.h"
#include "daemon/jobs/run_log.h"
#include "daemon/log/mask.h"
#include "daemon/notify/alerts.h"
#include "daemon/status/metrics.h"
#include "daemon/systemd.h"

/* How long the end waits for a disk or a log reader. */
#define STATE_TIMEOUT (20 * PH_SECOND)
#define LOG_TIMEOUT PH_SECOND

/* ---- Stopping ---- */

static void log_stop(struct ph_daemon *daemon)
{
    struct ph_buffer loss = {0};
    daemon->stop_logged = true;
    daemon->state_lost = ph_state_describe_loss(&daemon->state, &loss);
    if (daemon->state_lost)
        ph_log(&daemon->log, PH_ERROR, NULL, "stopped without saving the state. Lost: %s",
               loss.bytes);
    else
        ph_log(&daemon->log, PH_INFO, NULL, "stopped");
    ph_buffer_free(&loss);
    ph_timer_start(daemon->loop, &daemon->exit_timer, LOG_TIMEOUT);
}

static void give_up(struct ph_loop *loop, void *data)
{
    struct ph_daemon *daemon = data;
    if (daemon->stop_logged)
        ph_loop_stop(loop);
    else
        log_stop(daemon);
}

/* In each iteration once the daemon is stopping. */
static void leave_when_done(struct ph_loop *loop, void *data)
{
    struct ph_daemon *daemon = data;
    if (ph_jobs_are_running(&daemon->jobs) || ph_outboxes_are_sending(&daemon->notifier.outboxes))
        return;
    bool writing = !daemon->stop_logged && !ph_history_flush(daemon->status.history);
    if (writing || (!daemon->state_lost && !ph_state_is_idle(&daemon->state))) {
        if (!ph_task_active(&daemon->exit_timer.task))
            ph_timer_start(loop, &daemon->exit_timer, STATE_TIMEOUT);
    } else if (!daemon->stop_logged) {
        log_stop(daemon);
    } else if (ph_log_is_idle(&daemon->log)) {
        ph_loop_stop(loop);
    }
}

/* systemd would otherwise kill the service after a time of its own choosing. */
static uint64_t longest_stop(const struct ph_config *config)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < config->count; i++)
        longest = MAX(longest, config->specs[i].stop_timeout);
    return config->grace + longest + 2 * STATE_TIMEOUT;
}

/* Starts no more runs, and ends the loop once the running ones are over and all is written. */
static void stop(struct ph_daemon *daemon, const char *why)
{
    if (daemon->jobs.stopping)
        return;
    ph_systemd_notify("STOPPING=1\nEXTEND_TIMEOUT_USEC=%" PRIu64,
                      longest_stop(daemon->jobs.config) / 1000);
    ph_log(&daemon->log, PH_INFO, NULL, "stopping on %s", why);
    ph_jobs_stop(&daemon->jobs);
    ph_outboxes_stop(&daemon->notifier.outboxes, daemon->jobs.config->grace);
    ph_prepare_start(daemon->loop, &daemon->exit_check);
}

/* ---- The control socket ---- */

static void on_ctl_stop(struct ph_control *control)
{
    stop(PH_CONTAINER(control, struct ph_daemon, control), "ctl stop");
}

static bool on_ctl_reload(struct ph_control *control, struct ph_buffer *report)
{
    return ph_daemon_reload(PH_CONTAINER(control, struct ph_daemon, control), report);
}

/* ---- Signals ---- */

/* A second one cuts the grace period short. */
static void on_terminate(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_daemon *daemon = data;
    if (daemon->jobs.stopping) {
        PH_EACH_JOB (&daemon->jobs, job)
            ph_runs_hurry(job);
        ph_outboxes_stop(&daemon->notifier.outboxes, 0);
    }
    stop(daemon, "a signal");
}

static void on_hang_up(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_daemon *daemon = data;
    struct ph_buffer report = {0};
    if (!daemon->jobs.stopping)
        ph_daemon_reload(daemon, &report);
    ph_buffer_free(&report);
}

/* Any line reopens a log that was moved. This is for a logrotate script that signals. */
static void on_rotate(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_daemon *daemon = data;
    ph_log(&daemon->log, PH_INFO, NULL, "reopened the log");
}

void ph_daemon_defer_signals(void)
{
    sigset_t deferred;
    sigemptyset(&deferred);
    sigaddset(&deferred, SIGHUP);
    sigaddset(&deferred, SIGUSR1);
    sigaddset(&deferred, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &deferred, NULL);
}

static void take_signals(struct ph_daemon *daemon)
{
    static const struct {
        int number;
        ph_callback callback;
    } actions[PH_COUNT(daemon->signals)] = {{SIGTERM, on_terminate}, {SIGINT, on_terminate},
                                            {SIGQUIT, on_terminate}, {SIGHUP, on_hang_up},
                                            {SIGUSR1, on_rotate},    {SIGUSR2, on_rotate}};
    for (size_t i = 0; i < PH_COUNT(actions); i++)
        ph_signal_start(daemon->loop, &daemon->signals[i], actions[i].number, actions[i].callback,
                        daemon);
    signal(SIGXFSZ, SIG_IGN);
}

/* ---- Life ---- */

/* `errors` gets those of the config, and `problem` any other reason not to start. */
static bool start(struct ph_daemon *daemon, struct ph_buffer *errors, struct ph_problem *problem)
{
    ph_task_init(&daemon->exit_check, leave_when_done, daemon);
    ph_timer_init(&daemon->exit_timer, give_up, daemon);
    take_signals(daemon);
    ph_supervisor_open(&daemon->supervisor, daemon->loop);
    ph_log_open(&daemon->log, &daemon->supervisor);
    struct ph_jobs *jobs = &daemon->jobs;
    int error = ph_jobs_open(jobs);
    ph_run_log_open(&daemon->run_log, jobs);
    ph_metrics_open(&daemon->status);
    ph_alerts_open(&daemon->alerts, jobs);
    ph_notifier_open(&daemon->notifier, jobs);
    ph_state_init(&daemon->state, jobs);
    if (error)
        return ph_problem(problem, "cannot start: %s", strerror(-error));
    if (!ph_store_open(&daemon->state.store, jobs->config->state, problem) ||
        !ph_store_claim(&daemon->state.store, problem) ||
        !ph_daemon_connect(daemon, jobs->config, problem) ||
        !ph_state_load(&daemon->state, problem) || !ph_jobs_approve(jobs, jobs->config, errors) ||
        !ph_control_open(&daemon->control, problem))
        return false;

    daemon->status.history = ph_history_open(jobs, &daemon->state.store);
    ph_systemd_feed_watchdog(daemon->loop, &daemon->watchdog);
    ph_daemon_announce(daemon, "serving");
    if (daemon->options.on_ready)
        daemon->options.on_ready();
    return true;
}

/* Whoever asked for the stop hears of it last, when another daemon could start. */
static void finish(struct ph_daemon *daemon, int status)
{
    bool saving = ph_task_active(&daemon->state.work.task);
    /* Closing a database writes to the disk, which would hold up this thread too. */
    if (!saving && daemon->status.history && !ph_history_close(daemon->status.history))
        saving = true;
    ph_http_listener_close(daemon->listener);
    ph_control_shut(&daemon->control);
    if (!saving)
        ph_state_close(&daemon->state);
    ph_control_close(&daemon->control, daemon->state_lost);
    /* Freeing the loop would wait for a thread that is stuck in a write. */
    if (saving || ph_task_active(&daemon->log.work.task))
        _exit(status);
    ph_notifier_close(&daemon->notifier);
    ph_jobs_close(&daemon->jobs);
    ph_loop_free(daemon->loop);
    ph_log_close(&daemon->log);
    ph_config_drop(daemon->jobs.config);
}

int ph_daemon_serve(struct ph_config *config, const struct ph_service_options *options)
{
    struct ph_loop *loop;
    int error = ph_loop_new(&ph_mode_node, &loop);
    if (error) {
        fprintf(stderr, "phased: cannot start: %s\n", strerror(-error));
        ph_config_drop(config);
        return 1;
    }
    struct ph_daemon daemon = {
        .loop = loop,
        .options = *options,
        .jobs = {loop, &daemon.supervisor, &daemon.log, .config = config},
        .state.store = {-1, -1, NULL},
        .status = {&daemon.jobs, &daemon.state, .started = ph_wall_ms()},
        .control = {&daemon.jobs, &daemon.state, &daemon.status, on_ctl_stop, on_ctl_reload,
                    .fd = -1},
    };
    struct ph_problem problem;
    /* One heap for all threads, and large blocks go back to the system when they are freed. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
    struct ph_buffer errors = {0};
    bool started = start(&daemon, &errors, &problem);
    if (started) {
        ph_loop_run(daemon.loop, PH_RUN_ALL);
    } else if (errors.size) {
        fputs(errors.bytes, stderr);
    } else {
        char *masked = ph_masked_line(problem.text);
        fprintf(stderr, "phased: %s\n", masked);
        free(masked);
    }
    ph_daemon_defer_signals();
    int status = started ? daemon.state_lost : errors.size ? 2 : 1;
    ph_buffer_free(&errors);
    finish(&daemon, status);
    return status;
}
