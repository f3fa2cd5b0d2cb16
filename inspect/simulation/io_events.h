/* What is on its way to a simulated run from outside its loop: pool work, responses and sockets. */
#ifndef PH_INSPECT_SIMULATION_IO_EVENTS_H
#define PH_INSPECT_SIMULATION_IO_EVENTS_H

#include "inspect/simulation/choices.h"
#include "inspect/simulation/file_order.h"

struct ph_io_event {
    /* Makes its task ready. It has been removed by then. */
    void (*arrive)(struct ph_io_event *event);
    const struct ph_task *task; /* for the explanation; else `description` */
    struct ph_description *description;
    bool prompt; /* ordinarily there by the next poll, even one that does not sleep */

    struct ph_link link, socket_link;
    struct ph_sim_thread *thread;
    uint64_t earliest, latest; /* symbolic times */
    uint64_t born;             /* by ph_time_peek() */
    uint64_t position;         /* in a browser's queues, when it was last offered */
    uint32_t serial, chain, passed;
    bool held;      /* the schedule has made it a slow one */
    size_t told_in; /* the line of the explanation that made it so, or 0 */
    bool socket, work;
    uint32_t cause, ordinal, owner; /* for the history */
    uint64_t delay;
    struct ph_effect effect; /* of pool work */
};

/* It comes after `delay`, and the schedule's latency at most. */
void ph_io_event_add(struct ph_io_event *event, uint64_t delay);
void ph_io_event_remove(struct ph_io_event *event);

/* Whether anything from outside is on its way. */
bool ph_io_is_pending(void);

/* A world's `work`. */
int ph_simulated_work(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work);

extern struct ph_io_events {
    struct ph_link all; /* oldest first */
    uint32_t last_serial;
    uint32_t spare_chain; /* of the event that came last, until a new one takes it over */
} ph_io_events;

static inline struct ph_io_event *ph_io_event_at(struct ph_link *link)
{
    return link == &ph_io_events.all ? NULL : PH_CONTAINER(link, struct ph_io_event, link);
}

#define PH_EACH_IO_EVENT(event)                                                                    \
    for (struct ph_io_event * (event) = ph_io_event_at(ph_io_events.all.next); (event);            \
         (event) = ph_io_event_at((event)->link.next))

/* Makes an event of each ready watch, and drops the events of those that are no longer held. */
void ph_sockets_scan(struct ph_loop *loop, uint64_t timeout);
void ph_sockets_forget_unready(void);

#endif
