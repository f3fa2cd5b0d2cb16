/* Readiness: descriptors through libev, and wake-ups through a flag and an eventfd. */
#ifndef PH_LOOP_POLLER_H
#define PH_LOOP_POLLER_H

#include <stdatomic.h>

#include "phased.h"

struct ph_poller {
    struct ph_backend *backend;
    size_t watching; /* descriptors, apart from the eventfd */
    bool changed;    /* libev has changes that the kernel has not seen */
    int event_fd;
    atomic_bool woken;     /* a wake-up was sent or pool work finished */
    atomic_bool listening; /* someone waits on the eventfd, so senders write to it */
    bool embedded;
    struct ph_link wakes;
    struct ph_link *visiting; /* the next wake-up of this poll's visit, or NULL */
};

int ph_poller_open(struct ph_loop *loop);
void ph_poller_close(struct ph_loop *loop);

/* Waits at most `timeout` (or PH_NEVER), and adds the ready watches to loop->ready. */
void ph_poller_wait(struct ph_loop *loop, uint64_t timeout);

/* Ends the wait. Safe from any thread and from a signal handler. */
void ph_poller_interrupt(struct ph_poller *poller);

/* The next wake-up that was sent, in the visit that `visiting` began; NULL ends the visit. */
struct ph_task *ph_wake_visit(struct ph_poller *poller);

/* Gives back every signal that this loop has taken over. */
void ph_signal_release_all(struct ph_loop *loop);

#endif
