#include "loop/timer_store.h"

#include <stdlib.h>

/* Four children a node halve the depth, and siblings share cache lines. */
enum { ARITY = 4, FIRST_CAPACITY = 16, MAX_SPARES = 64 };

static inline bool precedes(const struct ph_timer_store *store, const struct ph_timer_slot *a,
                            const struct ph_timer_slot *b)
{
    if (__builtin_expect(store->symbolic_clock != NULL, 0))
        return a->order < b->order ? ph_not_after(store, a->expiry, b->expiry)
                                   : !ph_not_after(store, b->expiry, a->expiry);
    return a->expiry != b->expiry ? a->expiry < b->expiry : a->order < b->order;
}

static void put(struct ph_timer_store *store, uint32_t at, struct ph_timer_slot slot)
{
    store->heap[at] = slot;
    slot.list->slot = at;
}

/* Fills the hole at `at` with `slot`, moving it up or down to where it belongs. */
static void settle(struct ph_timer_store *store, uint32_t at, struct ph_timer_slot slot)
{
    struct ph_timer_slot *heap = store->heap;
    for (; at > 0 && precedes(store, &slot, &heap[(at - 1) / ARITY]); at = (at - 1) / ARITY)
        put(store, at, heap[(at - 1) / ARITY]);
    for (size_t first; (first = (size_t)at * ARITY + 1) < store->count;) {
        size_t least = first;
        for (size_t child = first + 1; child < first + ARITY && child < store->count; child++)
            if (precedes(store, &heap[child], &heap[least]))
                least = child;
        if (!precedes(store, &heap[least], &slot))
            break;
        put(store, at, heap[least]);
        at = (uint32_t)least;
    }
    put(store, at, slot);
}

static struct ph_timer_list **bucket(const struct ph_timer_store *store, uint64_t duration)
{
    uint64_t hash = (duration * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    return &store->buckets[(hash * store->capacity) >> 32];
}

static void index_list(struct ph_timer_store *store, struct ph_timer_list *list)
{
    if (!list->shared)
        return;
    struct ph_timer_list **head = bucket(store, list->duration);
    list->chain = *head;
    *head = list;
}

static bool grow(struct ph_timer_store *store)
{
    uint32_t capacity = store->capacity ? store->capacity * 2 : FIRST_CAPACITY;
    struct ph_timer_slot *heap = realloc(store->heap, capacity * sizeof(*heap));
    if (!heap)
        return false;
    store->heap = heap;
    struct ph_timer_list **buckets = calloc(capacity, sizeof(struct ph_timer_list *));
    if (!buckets)
        return false;
    free(store->buckets);
    store->buckets = buckets;
    store->capacity = capacity;
    for (uint32_t at = 0; at < store->count; at++)
        index_list(store, heap[at].list);
    return true;
}

void ph_timer_store_free(struct ph_timer_store *store)
{
    for (uint32_t at = 0; at < store->count; at++)
        free(store->heap[at].list);
    while (store->spares) {
        struct ph_timer_list *spare = store->spares;
        store->spares = spare->chain;
        free(spare);
    }
    free(store->heap);
    free(store->buckets);
}

struct ph_timer_list *ph_timer_list_find(const struct ph_timer_store *store, uint64_t duration)
{
    struct ph_timer_list *list = store->count ? *bucket(store, duration) : NULL;
    while (list && list->duration != duration)
        list = list->chain;
    return list;
}

struct ph_timer_list *ph_timer_list_new(struct ph_timer_store *store, uint64_t duration,
                                        uint64_t expiry, bool shared)
{
    if (store->count == store->capacity && !grow(store))
        return NULL;
    struct ph_timer_list *list = store->spares;
    if (list) {
        store->spares = list->chain;
        store->spare_count--;
    } else if (!(list = malloc(sizeof(*list)))) {
        return NULL;
    }
    ph_list_init(&list->timers);
    list->duration = duration;
    list->shared = shared;
    index_list(store, list);
    settle(store, store->count++, (struct ph_timer_slot){expiry, store->order++, list});
    return list;
}

void ph_timer_list_delete(struct ph_timer_store *store, struct ph_timer_list *list)
{
    if (store->running == list)
        store->running = NULL;
    if (list->shared) {
        struct ph_timer_list **at = bucket(store, list->duration);
        while (*at != list)
            at = &(*at)->chain;
        *at = list->chain;
    }
    if (list->slot != --store->count)
        settle(store, list->slot, store->heap[store->count]);
    if (store->spare_count == MAX_SPARES) {
        free(list);
        return;
    }
    list->chain = store->spares;
    store->spares = list;
    store->spare_count++;
}

void ph_timer_list_expire_at(struct ph_timer_store *store, struct ph_timer_list *list,
                             uint64_t expiry)
{
    settle(store, list->slot, (struct ph_timer_slot){expiry, store->order++, list});
}
