/*
 * Keeps state.json up to date. A pool thread writes a snapshot of all jobs, and
 * the pause before the next grows with its size, so the cost per second is
 * bounded however many jobs there are. A webhook that comes during the pause
 * is added to the inbox, so its sender waits for no more than its own bytes.
 */
#ifndef PH_DAEMON_STATE_H
#define PH_DAEMON_STATE_H

#include "daemon/job.h"
#include "daemon/store.h"

enum ph_urgency { PH_SAVED, PH_ROUTINE, PH_URGENT };

/* Told when the changes made before it began to wait are on disk, or could not be put there. */
struct ph_state_waiter {
    struct ph_link link; /* unlink it to stop waiting */
    void (*on_saved)(struct ph_state_waiter *waiter);
};

struct ph_state {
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

void ph_state_init(struct ph_daemon *daemon);

/* Makes a job, as yet with no settings, of each in the file. */
bool ph_state_load(struct ph_daemon *daemon, struct ph_problem *problem);

void ph_state_changed(struct ph_daemon *daemon, enum ph_urgency urgency);
void ph_state_await(struct ph_daemon *daemon, struct ph_state_waiter *waiter);

/* The same for one change only: a webhook with this event has been queued. */
void ph_state_await_webhook(struct ph_daemon *daemon, const json_t *event,
                            struct ph_state_waiter *waiter);

/* Whether all is saved, or the disk has refused it. */
bool ph_state_is_idle(const struct ph_daemon *daemon);

/* ---- state_file.c: the format ---- */

/* Adds every job's record and durable runs to an empty buffer, sharing their text. */
void ph_state_snapshot(struct ph_daemon *daemon, struct ph_buffer *snapshot);

/* For any thread: frees the snapshot, and adds the file's text to `out`. */
void ph_state_format(struct ph_buffer *snapshot, uint64_t accepted, struct ph_buffer *out);

/* Adds a webhook's line for the inbox. */
void ph_state_format_arrival(uint64_t number, const json_t *event, struct ph_buffer *out);

#endif
