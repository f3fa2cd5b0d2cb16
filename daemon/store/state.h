/*
 * Keeps state.db up to date. A pool thread writes one transaction at a time, and whatever changes
 * meanwhile goes into the next.
 */
#ifndef PH_DAEMON_STORE_STATE_H
#define PH_DAEMON_STORE_STATE_H

#include "daemon/jobs/subscriber.h"
#include "daemon/store/database.h"
#include "daemon/store/deliveries.h"
#include "daemon/store/store.h"

struct ph_change;

/* Told when the changes made before it began to wait are on disk, or could not be put there. */
struct ph_state_waiter {
    struct ph_link link; /* unlink it to stop waiting */
    void (*on_saved)(struct ph_state_waiter *waiter);
    bool saved; /* which of the two, in on_saved */
};

struct ph_state {
    struct ph_jobs *jobs;
    struct ph_subscriber subscriber;
    struct ph_store store;
    struct ph_deliveries deliveries;

    enum ph_urgency unsaved;
    struct ph_link changed_jobs;
    struct ph_buffer changes; /* other than to those jobs' records and states */
    struct ph_task starter;
    struct ph_timer delay, stall;
    struct ph_link waiters, saving_for;
    uint64_t errors;
    bool broken; /* the last write failed */

    /* The thread's, while `work` is active. */
    struct ph_work work;
    struct ph_database database;
    struct ph_buffer batch;
};

/* Subscribes to the jobs. The caller opens and claims `store`. */
void ph_state_init(struct ph_state *state, struct ph_jobs *jobs);

/* Opens the database, and makes a job, as yet with no settings, of each that is in it. */
bool ph_state_load(struct ph_state *state, struct ph_problem *problem);

/* Closes the database and the store. Not while `work` is active. */
void ph_state_close(struct ph_state *state);

/* Has it written with the next transaction. */
void ph_state_change(struct ph_state *state, const struct ph_change *change);

/* A webhook that was kept just before this call is forgotten if the write fails. */
void ph_state_await(struct ph_state *state, struct ph_state_waiter *waiter);

/* Whether all is saved, or the disk has refused it. */
bool ph_state_is_idle(const struct ph_state *state);

/* Returns whether an exit now would lose anything, and then adds to `text` what. */
bool ph_state_describe_loss(struct ph_state *state, struct ph_buffer *text);

#endif
