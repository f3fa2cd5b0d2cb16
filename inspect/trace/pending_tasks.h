/* What is known of each task that is queued or started, by the task's address. */
#ifndef PH_INSPECT_TRACE_PENDING_TASKS_H
#define PH_INSPECT_TRACE_PENDING_TASKS_H

#include "inspect/trace/event.h"

struct ph_waiter {
    struct ph_link link;
    struct ph_waiter *chain;
    struct ph_task *task;
    struct ph_callback callback;
    const struct ph_place *origin; /* its place, or else its nearest ancestor's */
};

struct ph_waiters {
    struct ph_link all; /* oldest first */
    struct ph_waiter **buckets, *spares;
    size_t count, bucket_count;
};

void ph_waiters_init(struct ph_waiters *waiters);
void ph_waiters_free(struct ph_waiters *waiters);

/* NULL if it is not there. */
struct ph_waiter *ph_waiters_find(const struct ph_waiters *waiters, const struct ph_task *task);

/* For a task that is not there. The caller fills in the rest. Returns NULL if memory ran out. */
struct ph_waiter *ph_waiters_add(struct ph_waiters *waiters, struct ph_task *task);
void ph_waiters_remove(struct ph_waiters *waiters, struct ph_waiter *waiter);

#endif
