/* Taking up a config, at the start and again while running. */
#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/config/load.h"
#include "daemon/daemon.h"
#include "daemon/jobs/registry.h"
#include "daemon/log/mask.h"
#include "daemon/systemd.h"

static bool listens_alike(const struct ph_config *a, const struct ph_config *b)
{
    return a->listen_host && b->listen_host && strcmp(a->listen_host, b->listen_host) == 0 &&
           strcmp(a->listen_port, b->listen_port) == 0;
}

static bool move_listener(struct ph_daemon *daemon, const struct ph_config *config,
                          struct ph_problem *problem)
{
    if (daemon->listener && listens_alike(daemon->jobs.config, config))
        return true;
    /* Another host with the same port may overlap the old address, which must then go first. */
    bool overlaps = daemon->listener && config->listen_port &&
                    strcmp(daemon->jobs.config->listen_port, config->listen_port) == 0;
    if (overlaps) {
        ph_http_listener_close(daemon->listener);
        daemon->listener = NULL;
    }
    struct ph_http_listener *listener =
        config->listen_host
            ? ph_http_listener_open(&daemon->state, &daemon->status, config, problem)
            : NULL;
    if (config->listen_host && !listener) {
        if (overlaps)
            daemon->listener = ph_http_listener_open(&daemon->state, &daemon->status,
                                                     daemon->jobs.config, &(struct ph_problem){0});
        return false;
    }
    ph_http_listener_close(daemon->listener);
    daemon->listener = listener;
    return true;
}

bool ph_daemon_connect(struct ph_daemon *daemon, const struct ph_config *config,
                       struct ph_problem *problem)
{
    char *own_log = daemon->options.detached ? ph_format("%s/phased.log", config->state) : NULL;
    const char *log_file = config->log_file ? config->log_file : own_log;
    bool connected = ph_log_try(log_file, problem) && move_listener(daemon, config, problem);
    daemon->status.address = daemon->listener ? ph_http_listener_address(daemon->listener) : NULL;
    if (connected)
        ph_log_configure(&daemon->log, log_file, config->log_json, &config->zone);
    free(own_log);
    return connected;
}

static void log_lines(struct ph_daemon *daemon, enum ph_level level, const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        ph_log(&daemon->log, level, NULL, "%.*s", (int)(end - text), text);
}

void ph_daemon_announce(struct ph_daemon *daemon, const char *verb)
{
    const struct ph_config *config = daemon->jobs.config;
    /* Reading a large config or state leaves much that is free. */
    malloc_trim(0);
    ph_log(&daemon->log, PH_INFO, NULL, "%s %s with %zu job%s (pid %d)%s%s", verb, config->path,
           config->count, config->count == 1 ? "" : "s", getpid(),
           daemon->listener ? ", listening on " : "",
           daemon->listener ? daemon->status.address : "");
    log_lines(daemon, PH_WARNING, config->warnings);
    ph_outboxes_adopt(&daemon->notifier.outboxes);
    ph_notifier_hand_over(&daemon->notifier);
    ph_jobs_adopt(&daemon->jobs);
    ph_notifier_review(&daemon->notifier);
    ph_systemd_notify("READY=1\nSTATUS=Serving %zu job%s", config->count,
                      config->count == 1 ? "" : "s");
}

static void refuse(struct ph_daemon *daemon, struct ph_buffer *report)
{
    ph_buffer_text(report, "the reload was refused, and the old config stays\n");
    log_lines(daemon, PH_ERROR, report->bytes);
    daemon->status.refused_reloads++;
    ph_systemd_notify("READY=1\nSTATUS=The last reload was refused");
}

bool ph_daemon_reload(struct ph_daemon *daemon, struct ph_buffer *report)
{
    struct ph_config *former = daemon->jobs.config;
    struct ph_problem problem;
    ph_systemd_notify("RELOADING=1\nMONOTONIC_USEC=%" PRIu64, ph_now(CLOCK_MONOTONIC) / 1000);
    struct ph_config *config =
        ph_config_load(former->path, former->kinds, daemon->options.mode, report);
    bool sound = config && ph_jobs_approve(&daemon->jobs, config, report);
    bool accepted =
        sound &&
        (strcmp(config->state, former->state) == 0 ||
         ph_problem(&problem, "`state` cannot change while the daemon runs: restart it")) &&
        ph_daemon_connect(daemon, config, &problem);
    if (sound && !accepted) {
        char *masked = ph_masked_line(problem.text);
        ph_buffer_format(report, "%s: %s\n", former->path, masked);
        free(masked);
    }
    if (accepted) {
        daemon->jobs.config = config;
        ph_daemon_announce(daemon, "reloaded");
        ph_buffer_text(report, config->warnings);
        ph_buffer_format(report, "reloaded, with %zu job%s\n", config->count,
                         config->count == 1 ? "" : "s");
    } else {
        refuse(daemon, report);
    }
    ph_config_drop(accepted ? former : config);
    return accepted;
}
