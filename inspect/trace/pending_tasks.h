/* What is known of each task that is queued or started, by the task's address. */
#ifndef PH_INSPECT_TRACE_PENDING_TASKS_H
#define PH_INSPECT_TRACE_PENDING_TASKS_H

#include "base/hash.h"
#include "inspect/trace/event.h"

/* A table is a pointer to its oldest entry, or NULL. `hh.next` leads to the newer ones. */
struct ph_pending_task {
    UT_hash_handle hh;
    struct ph_task *task;
    struct ph_callback callback;
    const struct ph_location *origin; /* its location, or else its nearest ancestor's */
};

/* NULL if it is not there. */
struct ph_pending_task *ph_pending_tasks_find(struct ph_pending_task *table,
                                              const struct ph_task *task);

/* For a task that is not there. The caller fills in the rest. Returns NULL if memory ran out. */
struct ph_pending_task *ph_pending_tasks_add(struct ph_pending_task **table, struct ph_task *task);
void ph_pending_tasks_remove(struct ph_pending_task **table, struct ph_pending_task *pending);

#endif
