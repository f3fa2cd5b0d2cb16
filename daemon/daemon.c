/* The daemon's start, its signals and its end. */
#include "daemon/daemon.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/mask.h"
#include "daemon/notify.h"

/* How long the end waits for a disk or a log reader. */
#define STATE_PATIENCE (20 * PH_SECOND)
#define LOG_PATIENCE PH_SECOND

/* ---- Stopping ---- */

static void give_up(struct ph_loop *loop, void *data)
{
    (void)data;
    ph_loop_stop(loop);
}

/* In each iteration once the daemon is stopping. */
static void leave_when_done(struct ph_loop *loop, void *data)
{
    struct ph_daemon *daemon = data;
    for (int i = 0; i < PH_LANES; i++)
        if (daemon->lanes[i].running)
            return;
    if (!ph_state_is_idle(daemon)) {
        if (!ph_task_active(&daemon->last_call.task))
            ph_timer_start(loop, &daemon->last_call, STATE_PATIENCE);
    } else if (daemon->ready) {
        daemon->ready = false;
        ph_log(&daemon->log, PH_INFO, NULL, "stopped");
        ph_timer_start(loop, &daemon->last_call, LOG_PATIENCE);
    } else if (ph_log_is_idle(&daemon->log)) {
        ph_loop_stop(loop);
    }
}

void ph_daemon_stop(struct ph_daemon *daemon, const char *why)
{
    if (daemon->stopping)
        return;
    daemon->stopping = true;
    ph_notify("STOPPING=1");
    ph_log(&daemon->log, PH_INFO, NULL, "stopping on %s", why);
    PH_EACH_JOB (daemon, job) {
        ph_appointment_cancel(&job->next);
        ph_runs_forget(job, false);
        if (job->spec)
            ph_runs_wind_down(job, "the daemon is stopping");
    }
    ph_state_changed(daemon, PH_URGENT);
    ph_prepare_start(daemon->loop, &daemon->leaver);
}

/* ---- Signals ---- */

/* A second one cuts the grace period short. */
static void on_terminate(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_daemon *daemon = data;
    if (daemon->stopping) {
        PH_EACH_JOB (daemon, job)
            ph_runs_hurry(job);
    }
    ph_daemon_stop(daemon, "a signal");
}

static void on_hang_up(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_daemon *daemon = data;
    struct ph_buffer report = {0};
    if (!daemon->stopping)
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

static void take_signals(struct ph_daemon *daemon)
{
    static const struct {
        int number;
        ph_callback callback;
    } actions[PH_COUNT(daemon->signals)] = {{SIGTERM, on_terminate},
                                            {SIGINT, on_terminate},
                                            {SIGQUIT, on_terminate},
                                            {SIGHUP, on_hang_up},
                                            {SIGUSR1, on_rotate}};
    for (size_t i = 0; i < PH_COUNT(actions); i++)
        ph_signal_start(daemon->loop, &daemon->signals[i], actions[i].number, actions[i].callback,
                        daemon);
    signal(SIGXFSZ, SIG_IGN);
}

/* ---- Life ---- */

static bool start(struct ph_daemon *daemon, struct ph_problem *problem)
{
    ph_list_init(&daemon->jobs);
    int error = ph_loop_new(&ph_mode_node, &daemon->loop);
    if (error)
        return ph_problem(problem, "cannot start: %s", strerror(-error));
    ph_loop_stats_attach(&daemon->stats, daemon->loop);
    ph_task_init(&daemon->leaver, leave_when_done, daemon);
    ph_timer_init(&daemon->last_call, give_up, daemon);
    take_signals(daemon);
    ph_children_open(&daemon->children, daemon->loop);
    ph_log_open(&daemon->log, &daemon->children);
    ph_runs_open(daemon);
    ph_state_init(daemon);
    if ((error = ph_schedules_open(daemon)))
        return ph_problem(problem, "cannot start: %s", strerror(-error));
    if (!ph_store_open(&daemon->store, daemon->config->state, problem) ||
        !ph_daemon_connect(daemon, daemon->config, problem) || !ph_state_load(daemon, problem) ||
        !ph_control_open(daemon, problem))
        return false;

    ph_notify_feed_watchdog(daemon->loop, &daemon->watchdog);
    ph_daemon_announce(daemon, "serving");
    daemon->ready = true;
    if (daemon->options.on_ready)
        daemon->options.on_ready();
    return true;
}

/* Whoever asked for the stop hears of it last, when another daemon could start. */
static void finish(struct ph_daemon *daemon)
{
    bool saving = ph_task_active(&daemon->state.work.task);
    ph_http_listener_close(daemon->listener);
    ph_control_shut(daemon);
    if (!saving)
        ph_store_close(&daemon->store);
    ph_control_close(daemon);
    /* Freeing the loop would wait for a thread that is stuck in a write. */
    if (saving || ph_task_active(&daemon->log.work.task))
        _exit(0);
    ph_jobs_free(daemon);
    ph_schedules_close(daemon);
    ph_loop_free(daemon->loop);
    ph_log_close(&daemon->log);
    ph_config_drop(daemon->config);
}

int ph_daemon_serve(struct ph_config *config, const struct ph_service_options *options)
{
    struct ph_daemon daemon = {.config = config,
                               .options = *options,
                               .started = ph_wall_ms(),
                               .store = {-1, -1},
                               .control.fd = -1,
                               .log.batch.fd = -1};
    struct ph_problem problem;
    /* One heap for all threads, and large blocks go back to the system when they are freed. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
    ph_spawn_prepare();
    bool started = start(&daemon, &problem);
    if (started) {
        ph_loop_run(daemon.loop, PH_RUN_ALL);
    } else {
        char *masked = ph_masked_line(problem.text);
        fprintf(stderr, "phased: %s\n", masked);
        free(masked);
    }
    finish(&daemon);
    return !started;
}
