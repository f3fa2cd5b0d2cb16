#include "inspect/trace/pending_tasks.h"

#include <stdlib.h>

struct ph_pending_task *ph_pending_tasks_find(struct ph_pending_task *table,
                                              const struct ph_task *task)
{
    struct ph_pending_task *pending;
    HASH_FIND_PTR(table, &task, pending);
    return pending;
}

struct ph_pending_task *ph_pending_tasks_add(struct ph_pending_task **table, struct ph_task *task)
{
    struct ph_pending_task *pending = malloc(sizeof(*pending));
    if (!pending)
        return NULL;
    pending->task = task;
    HASH_ADD_PTR(*table, task, pending);
    if (pending->hh.tbl)
        return pending;
    free(pending);
    return NULL;
}

void ph_pending_tasks_remove(struct ph_pending_task **table, struct ph_pending_task *pending)
{
    HASH_DEL(*table, pending);
    free(pending);
}
