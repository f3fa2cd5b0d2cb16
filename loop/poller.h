/* Readiness: descriptors through libev, and wake-ups through a flag, a futex and an eventfd. */
#ifndef PH_LOOP_POLLER_H
#define PH_LOOP_POLLER_H

#include <stdatomic.h>

#include "loop/spin.h"
#include "phased.h"

/* How a sender gets the loop's attention. */
enum ph_listening {
    PH_LISTEN_FLAG,  /* the loop is running, and will see the flag */
    PH_LISTEN_FUTEX, /* it sleeps on the flag, having no descriptor to watch */
    PH_LISTEN_FD,    /* wake-ups take their turn among the ready descriptors */
};

struct ph_poller {
    struct ph_backend *backend;
    size_t watching; /* descriptors, apart from the eventfd */
    bool changed;    /* libev has changes that the kernel has not seen */
    int event_fd;
    atomic_int woken;     /* a wake-up was sent or pool work finished */
    atomic_int listening; /* an enum ph_listening */
    atomic_int senders;   /* calls of ph_wake_send() that may still touch this struct */
    bool embedded;
    struct ph_spin spin;
    atomic_bool never_spins; /* the pool's threads read it too */
    struct ph_link wakes;
    struct ph_link unvisited; /* the wake-ups that this poll has yet to look at */
    struct ph_link behind;    /* watches that became ready after the eventfd did */
};

int ph_poller_open(struct ph_loop *loop);
void ph_poller_close(struct ph_loop *loop);

/* Waits at most `timeout` (or PH_NEVER), and adds the ready watches to loop->ready or `behind`. */
void ph_poller_wait(struct ph_loop *loop, uint64_t timeout);

/* Ends the wait. Safe from any thread and from a signal handler. */
void ph_poller_interrupt(struct ph_poller *poller);

/* The next wake-up that was sent, among the unvisited, or NULL. */
struct ph_task *ph_wake_visit(struct ph_poller *poller);

/* Gives back every signal that this loop has taken over. */
void ph_signal_release_all(struct ph_loop *loop);

#endif
