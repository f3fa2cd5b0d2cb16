#include "inspect/trace/pending_tasks.h"

#include <stdlib.h>

static struct ph_pending_task **slot_of(const struct ph_pending_tasks *pending_tasks,
                                        const struct ph_task *task)
{
    uint64_t hash = ((uintptr_t)task * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    struct ph_pending_task **slot =
        &pending_tasks->buckets[hash & (pending_tasks->bucket_count - 1)];
    while (*slot && (*slot)->task != task)
        slot = &(*slot)->chain;
    return slot;
}

struct ph_pending_task *ph_pending_tasks_find(const struct ph_pending_tasks *pending_tasks,
                                              const struct ph_task *task)
{
    return pending_tasks->count ? *slot_of(pending_tasks, task) : NULL;
}

static bool make_room(struct ph_pending_tasks *pending_tasks)
{
    if (pending_tasks->count < pending_tasks->bucket_count)
        return true;
    size_t count = pending_tasks->bucket_count ? 2 * pending_tasks->bucket_count : 16;
    struct ph_pending_task **buckets = calloc(count, sizeof(struct ph_pending_task *));
    if (!buckets)
        return false;
    free(pending_tasks->buckets);
    pending_tasks->buckets = buckets;
    pending_tasks->bucket_count = count;
    for (struct ph_link *at = pending_tasks->all.next; at != &pending_tasks->all; at = at->next) {
        struct ph_pending_task *pending = PH_CONTAINER(at, struct ph_pending_task, link);
        pending->chain = NULL;
        *slot_of(pending_tasks, pending->task) = pending;
    }
    return true;
}

struct ph_pending_task *ph_pending_tasks_add(struct ph_pending_tasks *pending_tasks,
                                             struct ph_task *task)
{
    if (!make_room(pending_tasks))
        return NULL;
    struct ph_pending_task *pending = pending_tasks->spares;
    if (pending)
        pending_tasks->spares = pending->chain;
    else if (!(pending = malloc(sizeof(*pending))))
        return NULL;
    pending->task = task;
    pending->chain = NULL;
    *slot_of(pending_tasks, task) = pending;
    ph_list_append(&pending_tasks->all, &pending->link);
    pending_tasks->count++;
    return pending;
}

void ph_pending_tasks_remove(struct ph_pending_tasks *pending_tasks,
                             struct ph_pending_task *pending)
{
    *slot_of(pending_tasks, pending->task) = pending->chain;
    ph_unlink(&pending->link);
    pending_tasks->count--;
    pending->chain = pending_tasks->spares;
    pending_tasks->spares = pending;
}

void ph_pending_tasks_init(struct ph_pending_tasks *pending_tasks)
{
    *pending_tasks = (struct ph_pending_tasks){0};
    ph_list_init(&pending_tasks->all);
}

void ph_pending_tasks_free(struct ph_pending_tasks *pending_tasks)
{
    for (struct ph_link *link; (link = ph_list_shift(&pending_tasks->all));)
        free(PH_CONTAINER(link, struct ph_pending_task, link));
    for (struct ph_pending_task *spare; (spare = pending_tasks->spares); free(spare))
        pending_tasks->spares = spare->chain;
    free(pending_tasks->buckets);
}
