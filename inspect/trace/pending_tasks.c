#include "inspect/trace/pending_tasks.h"

#include <stdlib.h>

static struct ph_waiter **slot_of(const struct ph_waiters *waiters, const struct ph_task *task)
{
    uint64_t hash = ((uintptr_t)task * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    struct ph_waiter **slot = &waiters->buckets[hash & (waiters->bucket_count - 1)];
    while (*slot && (*slot)->task != task)
        slot = &(*slot)->chain;
    return slot;
}

struct ph_waiter *ph_waiters_find(const struct ph_waiters *waiters, const struct ph_task *task)
{
    return waiters->count ? *slot_of(waiters, task) : NULL;
}

static bool make_room(struct ph_waiters *waiters)
{
    if (waiters->count < waiters->bucket_count)
        return true;
    size_t count = waiters->bucket_count ? 2 * waiters->bucket_count : 16;
    struct ph_waiter **buckets = calloc(count, sizeof(struct ph_waiter *));
    if (!buckets)
        return false;
    free(waiters->buckets);
    waiters->buckets = buckets;
    waiters->bucket_count = count;
    for (struct ph_link *at = waiters->all.next; at != &waiters->all; at = at->next) {
        struct ph_waiter *waiter = PH_CONTAINER(at, struct ph_waiter, link);
        waiter->chain = NULL;
        *slot_of(waiters, waiter->task) = waiter;
    }
    return true;
}

struct ph_waiter *ph_waiters_add(struct ph_waiters *waiters, struct ph_task *task)
{
    if (!make_room(waiters))
        return NULL;
    struct ph_waiter *waiter = waiters->spares;
    if (waiter)
        waiters->spares = waiter->chain;
    else if (!(waiter = malloc(sizeof(*waiter))))
        return NULL;
    waiter->task = task;
    waiter->chain = NULL;
    *slot_of(waiters, task) = waiter;
    ph_list_append(&waiters->all, &waiter->link);
    waiters->count++;
    return waiter;
}

void ph_waiters_remove(struct ph_waiters *waiters, struct ph_waiter *waiter)
{
    *slot_of(waiters, waiter->task) = waiter->chain;
    ph_unlink(&waiter->link);
    waiters->count--;
    waiter->chain = waiters->spares;
    waiters->spares = waiter;
}

void ph_waiters_init(struct ph_waiters *waiters)
{
    *waiters = (struct ph_waiters){0};
    ph_list_init(&waiters->all);
}

void ph_waiters_free(struct ph_waiters *waiters)
{
    for (struct ph_link *link; (link = ph_list_shift(&waiters->all));)
        free(PH_CONTAINER(link, struct ph_waiter, link));
    for (struct ph_waiter *spare; (spare = waiters->spares); free(spare))
        waiters->spares = spare->chain;
    free(waiters->buckets);
}
