#include "inspect/explore/visited.h"

#include <stdlib.h>

#include "base/hash.h"
#include "inspect/explore/search.h"

enum { MAX_BYTES = 128 << 20, MAX_COMPARED = 256 };

struct visit {
    struct visit *earlier;
    struct ph_tree_node *node;
    uint32_t bound_count;
    int64_t bounds[];
};

struct ph_visited_state {
    UT_hash_handle hh;
    uint64_t key;
    struct visit *last;
};

static struct ph_visited_state *entry_of(const struct ph_visited *visited, uint64_t key)
{
    struct ph_visited_state *entry;
    HASH_FIND(hh, visited->states, &key, sizeof(key), entry);
    return entry;
}

static bool covers(const struct visit *visit, const struct ph_sim_state *state)
{
    bool covers = visit->bound_count == state->bound_count;
    for (uint32_t i = 0; covers && i < state->bound_count; i++)
        covers = state->bounds[i] <= visit->bounds[i];
    return covers;
}

struct ph_tree_node *ph_visited_find(const struct ph_visited *visited,
                                     const struct ph_sim_state *state)
{
    const struct ph_visited_state *entry = entry_of(visited, state->key);
    const struct visit *visit = entry ? entry->last : NULL;
    for (unsigned i = 0; visit && i < MAX_COMPARED; i++, visit = visit->earlier)
        if (covers(visit, state))
            return visit->node;
    return NULL;
}

bool ph_visited_add(struct ph_visited *visited, const struct ph_sim_state *state,
                    struct ph_tree_node *node)
{
    if (visited->bytes > MAX_BYTES)
        return false;
    struct ph_visited_state *entry = entry_of(visited, state->key);
    if (!entry) {
        entry = ph_search_checked(calloc(1, sizeof(*entry)));
        entry->key = state->key;
        HASH_ADD(hh, visited->states, key, sizeof(entry->key), entry);
        ph_search_checked(entry->hh.tbl);
    }
    size_t size = state->bound_count * sizeof(*state->bounds);
    struct visit *visit = ph_search_checked(malloc(sizeof(*visit) + size));
    *visit = (struct visit){entry->last, node, state->bound_count};
    memcpy(visit->bounds, state->bounds, size);
    entry->last = visit;
    visited->bytes += sizeof(*entry) + sizeof(*visit) + size;
    return true;
}

void ph_visited_free(struct ph_visited *visited, void (*release)(void *, struct ph_tree_node *),
                     void *data)
{
    struct ph_visited_state *entry = visited->states;
    HASH_CLEAR(hh, visited->states);
    for (struct ph_visited_state *next; entry; entry = next) {
        for (struct visit *visit = entry->last, *earlier; visit; visit = earlier) {
            earlier = visit->earlier;
            release(data, visit->node);
            free(visit);
        }
        next = entry->hh.next;
        free(entry);
    }
}
