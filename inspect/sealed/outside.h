/*
 * A sealed run's poll phase. Whatever comes from outside the loop waits here
 * until the schedule lets it in: pool work, responses, sockets, other threads.
 */
#ifndef PH_INSPECT_SEALED_OUTSIDE_H
#define PH_INSPECT_SEALED_OUTSIDE_H

#include "inspect/sealed/choices.h"
#include "inspect/sealed/effects.h"

struct ph_outside {
    /* Makes its task ready. It has been removed by then. */
    void (*arrive)(struct ph_outside *event);
    const struct ph_task *task; /* for the story; else `phrase` */
    struct ph_phrase *phrase;
    bool prompt; /* ordinarily there by the next poll, even one that does not sleep */

    struct ph_link link;
    struct ph_turn *turn;
    uint64_t earliest, latest; /* instants */
    uint64_t born;             /* by ph_instants_peek() */
    uint64_t place;            /* in a browser's queues, when it was last offered */
    uint32_t serial, chain, passed;
    bool held; /* the schedule has made it a slow one */
    bool socket;
    struct ph_effect effect; /* of pool work */
};

/* It comes after `delay`, and the schedule's latency at most. */
void ph_outside_add(struct ph_outside *event, uint64_t delay);
void ph_outside_remove(struct ph_outside *event);

/* A chooser's `poll` and a world's `work`. */
struct ph_task *ph_outside_poll(struct ph_chooser *chooser, struct ph_loop *loop,
                                uint64_t deadline);
int ph_outside_work(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work);

/* Inside a callback: lets the other threads run for a millisecond, with no choice of order. */
void ph_outside_pause(void);

/* Before a worker posts a message: the schedule may let others see its earlier ones first. */
void ph_outside_yield(void);

/* Whether anything from outside is on its way. */
bool ph_outside_awaited(void);

/* A callback has begun; one has been running for a while. */
void ph_outside_begun(void);
void ph_outside_busy(void);

/* A socket now leads out of the process, so real time has to pass for it. */
void ph_outside_go_live(void);

#endif
