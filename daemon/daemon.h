/* The service: one config's jobs on one loop. It runs no JavaScript itself. */
#ifndef PH_DAEMON_DAEMON_H
#define PH_DAEMON_DAEMON_H

#include "daemon/control/control.h"
#include "daemon/http/listener.h"
#include "daemon/notify/notifier.h"

struct ph_service_options {
    const struct ph_mode *mode; /* overrides the config's, also at reloads; may be NULL */
    bool detached;              /* so the log is a file in the state folder, unless one is named */
    void (*on_ready)(void);     /* may be NULL */
};

struct ph_daemon {
    struct ph_loop *loop;
    struct ph_service_options options;

    struct ph_supervisor supervisor;
    struct ph_log log;
    struct ph_jobs jobs;
    struct ph_state state;
    struct ph_subscriber run_log, alerts;
    struct ph_notifier notifier;
    struct ph_status status;
    struct ph_control control;
    struct ph_http_listener *listener; /* may be NULL */

    struct ph_signal signals[6];
    struct ph_timer watchdog, exit_timer;
    struct ph_task exit_check;
    bool stop_logged, state_lost;
};

/* Makes the signals of log rotation wait, while there is no loop to answer them. */
void ph_daemon_defer_signals(void);

/* Takes the config, and serves it until told to stop. Returns the status to exit with. */
int ph_daemon_serve(struct ph_config *config, const struct ph_service_options *options);

/* ---- reload.c ---- */

/* Makes the log and the listener those of `config`. If it fails, nothing has changed. */
bool ph_daemon_connect(struct ph_daemon *daemon, const struct ph_config *config,
                       struct ph_problem *problem);

/* Reads the config again. If it is refused, nothing has changed. Either way, `report` says so. */
bool ph_daemon_reload(struct ph_daemon *daemon, struct ph_buffer *report);

/* Hands the daemon's config to the jobs, and tells the log and systemd. */
void ph_daemon_announce(struct ph_daemon *daemon, const char *verb);

#endif
