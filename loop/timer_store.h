/*
 * Timers of one duration form a FIFO list. A hash table finds a duration's
 * list, and a heap orders the lists by expiry, then by when that was set.
 * What expiries mean and when lists go is the mode's business.
 *
 * The table is not uthash, which would add 15 to 20% to a timer's instructions.
 */
#ifndef PH_LOOP_TIMER_STORE_H
#define PH_LOOP_TIMER_STORE_H

#include "loop/task.h"

struct ph_timer_list {
    struct ph_link timers;
    uint64_t duration;
    struct ph_timer_list *chain; /* in its bucket, or among the spares */
    uint32_t slot;               /* in the heap */
    bool shared;                 /* found by its duration */
};

struct ph_timer_slot {
    uint64_t expiry, order;
    struct ph_timer_list *list;
};

struct ph_timer_store {
    struct ph_timer_slot *heap;
    struct ph_timer_list **buckets; /* as many as the heap has room for */
    uint32_t count, capacity;
    uint64_t order;
    struct ph_timer_list *spares;
    uint32_t spare_count;
    struct ph_timer_list *running; /* set by a pass; NULL once that list is deleted */
    const struct ph_symbolic_clock *symbolic_clock; /* NULL where times are plain numbers */
};

/* Every comparison of a timer's times goes through here. */
static inline bool ph_not_after(const struct ph_timer_store *store, uint64_t a, uint64_t b)
{
    return __builtin_expect(store->symbolic_clock != NULL, 0)
               ? store->symbolic_clock->not_after(a, b)
               : a <= b;
}

static inline uint64_t ph_earliest(const struct ph_timer_store *store, uint64_t time)
{
    return store->symbolic_clock ? store->symbolic_clock->earliest(time) : time;
}

void ph_timer_store_free(struct ph_timer_store *store);

struct ph_timer_list *ph_timer_list_find(const struct ph_timer_store *store, uint64_t duration);

/* Returns NULL, with nothing changed, if memory ran out. */
struct ph_timer_list *ph_timer_list_new(struct ph_timer_store *store, uint64_t duration,
                                        uint64_t expiry, bool shared);

/* The list must be empty. */
void ph_timer_list_delete(struct ph_timer_store *store, struct ph_timer_list *list);

/* Puts the list behind all others with that expiry. */
void ph_timer_list_expire_at(struct ph_timer_store *store, struct ph_timer_list *list,
                             uint64_t expiry);

static inline uint64_t ph_timer_store_expiry(const struct ph_timer_store *store)
{
    return store->count ? store->heap[0].expiry : PH_NEVER;
}

/* The first list, if it has expired by `now`. */
static inline struct ph_timer_list *ph_timer_store_due(const struct ph_timer_store *store,
                                                       uint64_t now)
{
    return ph_not_after(store, ph_timer_store_expiry(store), now) ? store->heap[0].list : NULL;
}

static inline struct ph_timer *ph_timer_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_timer, task.link);
}

static inline struct ph_timer *ph_timer_list_first(struct ph_timer_list *list)
{
    return ph_list_empty(&list->timers) ? NULL : ph_timer_of(list->timers.next);
}

static inline struct ph_timer_list *ph_timer_list_of(const struct ph_timer *timer)
{
    if (!(timer->task.flags & PH_TIMER_STORED))
        return NULL;
    PH_ASSUME(timer->at.list && ph_linked(&timer->task.link));
    return timer->at.list;
}

static inline uint64_t ph_timer_delay(const struct ph_timer *timer)
{
    return timer->task.flags & PH_TIMER_STORED ? timer->at.list->duration : timer->at.delay;
}

/* Takes the timer out of its list, if it is in one. The list stays. */
static inline void ph_timer_unlist(struct ph_timer *timer)
{
    const struct ph_timer_list *list = ph_timer_list_of(timer);
    if (!list)
        return;
    timer->at.delay = list->duration;
    timer->task.flags &= ~PH_TIMER_STORED;
    ph_unlink(&timer->task.link);
}

/* Links an unlisted timer behind `before`: one of the list's timers, or its head. */
static inline void ph_timer_enlist(struct ph_timer_list *list, struct ph_link *before,
                                   struct ph_timer *timer)
{
    timer->at.list = list;
    timer->task.flags |= PH_TIMER_STORED;
    ph_link_after(before, &timer->task.link);
}

#endif
