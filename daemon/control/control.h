/* The daemon's end of the control socket. */
#ifndef PH_DAEMON_CONTROL_CONTROL_H
#define PH_DAEMON_CONTROL_CONTROL_H

#include "daemon/status/status.h"

struct ph_control {
    /* Set by the caller. */
    struct ph_jobs *jobs;
    struct ph_state *state;
    const struct ph_status *status;
    void (*stop)(struct ph_control *control);
    bool (*reload)(struct ph_control *control, struct ph_buffer *report);
    int fd; /* to -1 */

    struct ph_watch watch;
    struct ph_timer pause; /* while descriptors are short */
    struct ph_link clients;
};

bool ph_control_open(struct ph_control *control, struct ph_problem *problem);

/* Removes the socket, so that nobody else connects. */
void ph_control_shut(struct ph_control *control);

/* Answers those who asked the daemon to stop, and hangs up on all. */
void ph_control_close(struct ph_control *control, bool state_lost);

#endif
