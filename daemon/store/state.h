/*
 * Keeps state.json up to date. A pool thread writes a snapshot of all jobs, and
 * the pause before the next grows with its size, so the cost per second is
 * bounded however many jobs there are. A webhook that comes during the pause
 * is added to the inbox, so its sender waits for no more than its own bytes.
 */
#ifndef PH_DAEMON_STORE_STATE_H
#define PH_DAEMON_STORE_STATE_H

#include "daemon/jobs/subscriber.h"
#include "daemon/store/store.h"

/* Told when the changes made before it began to wait are on disk, or could not be put there. */
struct ph_state_waiter {
    struct ph_link link; /* unlink it to stop waiting */
    void (*on_saved)(struct ph_state_waiter *waiter);
};

struct ph_state {
    struct ph_jobs *jobs;
    struct ph_subscriber subscriber;
    struct ph_store store;

    enum ph_urgency unsaved;
    struct ph_task starter;
    struct ph_timer pause;
    struct ph_link waiters, saving_for;
    struct ph_buffer arrivals; /* lines for the inbox */
    struct ph_link senders;    /* who wait for those */
    uint64_t accepted;         /* webhooks so far, which numbers them */
    uint64_t saved_at, errors;
    bool broken;

    /* The thread's, while `work` is active. */
    struct ph_work work;
    struct ph_buffer batch; /* a snapshot, or lines for the inbox */
    uint64_t batch_accepted;
    size_t size;
    int error;
};

/* Subscribes to the jobs. The caller opens and closes `store`. */
void ph_state_init(struct ph_state *state, struct ph_jobs *jobs);

void ph_state_await(struct ph_state *state, struct ph_state_waiter *waiter);

/* The same for one change only: a webhook with this event has been queued. */
void ph_state_await_webhook(struct ph_state *state, const json_t *event,
                            struct ph_state_waiter *waiter);

/* Whether all is saved, or the disk has refused it. */
bool ph_state_is_idle(const struct ph_state *state);

#endif
