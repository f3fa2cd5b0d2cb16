/* What is on its way to a sealed run from outside its loop: pool work, responses and sockets. */
#ifndef PH_INSPECT_SIMULATION_IO_EVENTS_H
#define PH_INSPECT_SIMULATION_IO_EVENTS_H

#include "inspect/simulation/choices.h"
#include "inspect/simulation/file_order.h"

struct ph_outside {
    /* Makes its task ready. It has been removed by then. */
    void (*arrive)(struct ph_outside *event);
    const struct ph_task *task; /* for the story; else `phrase` */
    struct ph_phrase *phrase;
    bool prompt; /* ordinarily there by the next poll, even one that does not sleep */

    struct ph_link link, socket_link;
    struct ph_turn *turn;
    uint64_t earliest, latest; /* instants */
    uint64_t born;             /* by ph_instants_peek() */
    uint64_t place;            /* in a browser's queues, when it was last offered */
    uint32_t serial, chain, passed;
    bool held; /* the schedule has made it a slow one */
    bool socket, work;
    struct ph_effect effect; /* of pool work */
};

/* It comes after `delay`, and the schedule's latency at most. */
void ph_outside_add(struct ph_outside *event, uint64_t delay);
void ph_outside_remove(struct ph_outside *event);

/* Whether anything from outside is on its way. */
bool ph_outside_awaited(void);

/* A world's `work`. */
int ph_outside_work(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work);

extern struct ph_events {
    struct ph_link all; /* oldest first */
    uint32_t last_serial;
    uint32_t spare_chain; /* of the event that came last, until a new one takes it over */
} ph_events;

static inline struct ph_outside *ph_event_at(struct ph_link *link)
{
    return link == &ph_events.all ? NULL : PH_CONTAINER(link, struct ph_outside, link);
}

#define PH_EACH_EVENT(event)                                                                       \
    for (struct ph_outside * (event) = ph_event_at(ph_events.all.next); (event);                   \
         (event) = ph_event_at((event)->link.next))

static inline uint64_t ph_latency(void)
{
    return ph_trial->schedule.latency * PH_MS;
}

/* Makes an event of each ready watch, and drops the events of those that are no longer held. */
void ph_sockets_scan(struct ph_loop *loop, uint64_t timeout);
void ph_sockets_forget_unready(void);

#endif
