/* One connection to the control socket, and the requests that concern a job. */
#ifndef PH_DAEMON_CONTROL_REQUESTS_H
#define PH_DAEMON_CONTROL_REQUESTS_H

#include "daemon/control/control.h"
#include "daemon/control/protocol.h"

struct ph_control_client {
    struct ph_control *control;
    struct ph_link link;
    struct ph_watch watch;
    int fd;
    struct ph_buffer in, out;
    size_t sent, dropped; /* bytes of `out`; lines */
    bool asked, answered, awaits_stop;
    bool half_closed; /* it sends no more, but may still be reading */

    /* What the answer waits for. */
    struct ph_daemon_job *job;
    const struct ph_job_run *run;
    bool onward; /* to a service's next run */
    struct ph_subscriber subscriber;
    struct ph_state_waiter saved;
    struct ph_control_flush *flush;
    int status;
};

/* ---- control.c ---- */

/* Begins a line of the answer. */
struct ph_buffer *ph_reply_line(struct ph_control_client *client, enum ph_control_tag tag);
void ph_reply_end(struct ph_control_client *client, int status);
void ph_reply_refuse(struct ph_control_client *client, int status, const char *why);

/* ---- requests.c ---- */

/* Returns false if the request is none of these. */
bool ph_control_obey(struct ph_control_client *client, const char *command, json_t *request);

/* Stops waiting for anything. */
void ph_control_abandon(struct ph_control_client *client);

#endif
