/*
 * Threads that take turns, so that a run with workers repeats exactly. One
 * runs at a time, and only it may look at the others.
 */
#ifndef PH_INSPECT_SIMULATION_THREADS_H
#define PH_INSPECT_SIMULATION_THREADS_H

#include <pthread.h>

#include "loop/loop.h"

struct ph_turn {
    struct ph_link link;
    struct ph_loop *loop; /* NULL before and after its runtime */
    unsigned number;      /* 0 is the main thread */
    uint64_t deadline;    /* for which it waits; 0 if it could go on */
    atomic_bool blocked;  /* on another thread, as in Atomics.wait(), and not taking turns */
    pthread_cond_t given;
    /* For inspect/sealed/. */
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

extern struct ph_link ph_turns;
extern _Thread_local struct ph_turn *ph_turn; /* NULL on a thread that takes no turns */

/* Makes the calling thread the first. A wait that no thread could end is handed to `sleep`. */
void ph_turns_begin(void (*sleep)(uint64_t duration));

/* A world's `thread`. The new one waits for its first turn. */
int ph_turns_start_thread(const struct ph_world *world, void *(*run)(void *), void *data,
                          size_t stack);

/* Lets `other` run, and returns when some thread passes the turn back. */
void ph_turn_pass(struct ph_turn *other);

/* The next thread in a circle that is not blocked; the caller's own if there is none. */
struct ph_turn *ph_turn_next(void);

bool ph_turns_any_blocked(void);

static inline bool ph_turns_alone(void)
{
    return ph_turns.next == ph_turns.prev;
}

static inline struct ph_turn *ph_turn_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_turn, link);
}

static inline struct ph_turn *ph_turn_at(struct ph_link *link)
{
    return link == &ph_turns ? NULL : ph_turn_of(link);
}

#define PH_EACH_TURN(turn)                                                                         \
    for (struct ph_turn * (turn) = ph_turn_at(ph_turns.next); (turn);                              \
         (turn) = ph_turn_at((turn)->link.next))

#endif
