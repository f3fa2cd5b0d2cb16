/* What is known of each task that is queued or started, by the task's address. */
#ifndef PH_INSPECT_TRACE_PENDING_TASKS_H
#define PH_INSPECT_TRACE_PENDING_TASKS_H

#include "inspect/trace/event.h"

struct ph_pending_task {
    struct ph_link link;
    struct ph_pending_task *chain;
    struct ph_task *task;
    struct ph_callback callback;
    const struct ph_location *origin; /* its location, or else its nearest ancestor's */
};

struct ph_pending_tasks {
    struct ph_link all; /* oldest first */
    struct ph_pending_task **buckets, *spares;
    size_t count, bucket_count;
};

void ph_pending_tasks_init(struct ph_pending_tasks *pending_tasks);
void ph_pending_tasks_free(struct ph_pending_tasks *pending_tasks);

/* NULL if it is not there. */
struct ph_pending_task *ph_pending_tasks_find(const struct ph_pending_tasks *pending_tasks,
                                              const struct ph_task *task);

/* For a task that is not there. The caller fills in the rest. Returns NULL if memory ran out. */
struct ph_pending_task *ph_pending_tasks_add(struct ph_pending_tasks *pending_tasks,
                                             struct ph_task *task);
void ph_pending_tasks_remove(struct ph_pending_tasks *pending_tasks,
                             struct ph_pending_task *pending);

#endif
