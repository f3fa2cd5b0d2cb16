/*
 * The control socket. A client sends one line of JSON,
 *
 *     {"command": "status" | "table" | "reload" | "stop" | "run", "job": NAME, "args": [OPTION...]}
 *
 * where "table" is the status for people, `job` is for "run", and `args` adds
 * options to a script's `phased run`.
 * Each line of the answer begins with a tag, and the last has PH_CONTROL_EXIT.
 */
#ifndef PH_DAEMON_CONTROL_H
#define PH_DAEMON_CONTROL_H

#include "daemon/job.h"

enum ph_control_tag { PH_CONTROL_STDOUT = '1', PH_CONTROL_STDERR = '2', PH_CONTROL_EXIT = '=' };

struct ph_control {
    int fd;
    struct ph_watch watch;
    struct ph_timer rest; /* while descriptors are short */
    struct ph_link clients;
};

bool ph_control_open(struct ph_daemon *daemon, struct ph_problem *problem);

/* Removes the socket, so that nobody else connects. */
void ph_control_shut(struct ph_daemon *daemon);

/* Answers those who asked the daemon to stop, and hangs up on all. */
void ph_control_close(struct ph_daemon *daemon);

/* ---- control_client.c ---- */

/* Asks the daemon of that config, prints its answer, and returns the status to exit with. */
int ph_control_ask(const char *config_path, const json_t *request);

#endif
