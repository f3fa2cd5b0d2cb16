#include "inspect/explore/visited.h"

#include <stdlib.h>

#include "base/hash.h"
#include "inspect/explore/search.h"

enum { MAX_BYTES = 128 << 20 };

struct ph_visited_state {
    UT_hash_handle hh;
    uint64_t key;
    struct ph_visit *last;
};

static struct ph_visited_state *entry_of(const struct ph_visited *visited, uint64_t key)
{
    struct ph_visited_state *entry;
    HASH_FIND(hh, visited->states, &key, sizeof(key), entry);
    return entry;
}

const struct ph_visit *ph_visited_find(const struct ph_visited *visited,
                                       const struct ph_sim_state *state)
{
    const struct ph_visited_state *entry = entry_of(visited, state->key);
    return entry ? entry->last : NULL;
}

static bool are_within(const int64_t *bounds, const int64_t *wider, uint32_t count)
{
    while (count && bounds[count - 1] <= wider[count - 1])
        count--;
    return !count;
}

bool ph_visit_covers(const struct ph_visit *visit, const struct ph_sim_state *state)
{
    return visit->bound_count == state->bound_count &&
           are_within(state->bounds, visit->bounds, state->bound_count);
}

bool ph_visit_is_covered(const struct ph_visit *visit, const struct ph_sim_state *state)
{
    return visit->bound_count == state->bound_count &&
           are_within(visit->bounds, state->bounds, state->bound_count);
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
    struct ph_visit *visit = ph_search_checked(malloc(sizeof(*visit) + size));
    *visit = (struct ph_visit){entry->last, node, state->choice, state->bound_count};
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
        for (struct ph_visit *visit = entry->last, *earlier; visit; visit = earlier) {
            earlier = visit->earlier;
            release(data, visit->node);
            free(visit);
        }
        next = entry->hh.next;
        free(entry);
    }
}
