/*
 * Threads that take turns, so that a run with workers repeats exactly. One
 * runs at a time, and only it may look at the others.
 */
#ifndef PH_INSPECT_SIMULATION_THREADS_H
#define PH_INSPECT_SIMULATION_THREADS_H

#include <pthread.h>

#include "loop/loop.h"

struct ph_sim_thread {
    struct ph_link link;
    struct ph_loop *loop; /* NULL before and after its runtime */
    unsigned number;      /* 0 is the main thread */
    uint64_t deadline;    /* for which it waits; 0 if it could go on */
    atomic_bool blocked;  /* on another thread, as in Atomics.wait(), and not taking turns */
    pthread_cond_t given;
    /* For the scheduler. */
    uint64_t latest; /* by when it must have had its turn; 0 if it wants none */
    unsigned passed;
    int fd; /* ph_loop_fd(), or 0 */
    bool polling, paused, held;
    struct {
        struct ph_link
            held; /* ready watches wait here during poll, so that stopping one takes it off */
        struct ph_link events; /* one for each of those */
        void *by_task;         /* the same, as a tsearch() tree */
    } sockets;
};

extern struct ph_link ph_sim_threads;
extern _Thread_local struct ph_sim_thread
    *ph_current_thread; /* NULL on a thread that takes no turns */

/* Makes the calling thread the first. A wait that no thread could end is handed to `sleep`. */
void ph_threads_begin(void (*sleep)(uint64_t duration));

/* A world's `thread`. The new one waits for its first turn. */
int ph_threads_start(const struct ph_world *world, void *(*run)(void *), void *data, size_t stack);

/* Lets `other` run, and returns when some thread passes the turn back. */
void ph_threads_switch_to(struct ph_sim_thread *other);

/* The next thread in a circle that is not blocked; the caller's own if there is none. */
struct ph_sim_thread *ph_threads_next(void);

bool ph_threads_any_blocked(void);

/* A virtual clock's `detach`. */
void ph_threads_detach_loop(void);

static inline bool ph_threads_only_one(void)
{
    return ph_sim_threads.next == ph_sim_threads.prev;
}

static inline struct ph_sim_thread *ph_sim_thread_at(struct ph_link *link)
{
    return link == &ph_sim_threads ? NULL : PH_CONTAINER(link, struct ph_sim_thread, link);
}

#define PH_EACH_THREAD(thread)                                                                     \
    for (struct ph_sim_thread * (thread) = ph_sim_thread_at(ph_sim_threads.next); (thread);        \
         (thread) = ph_sim_thread_at((thread)->link.next))

#endif
