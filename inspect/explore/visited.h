/* The states from which a search has gone on, or is going to. */
#ifndef PH_INSPECT_EXPLORE_VISITED_H
#define PH_INSPECT_EXPLORE_VISITED_H

#include "inspect/simulation/run.h"

struct ph_tree_node;

/* Zeroed, it is empty. */
struct ph_visited {
    struct ph_visited_state *states;
    size_t bytes;
};

struct ph_visit {
    struct ph_visit *earlier; /* to the same state, but for its times */
    struct ph_tree_node *node;
    uint32_t choice; /* the next that the node's run made */
    uint32_t bound_count;
    int64_t bounds[];
};

/* The latest visit to this state, whatever its times were, or NULL. */
const struct ph_visit *ph_visited_find(const struct ph_visited *visited,
                                       const struct ph_sim_state *state);

/* Whether the visit had all the freedom in time that the state has, and the other way round. */
bool ph_visit_covers(const struct ph_visit *visit, const struct ph_sim_state *state);
bool ph_visit_is_covered(const struct ph_visit *visit, const struct ph_sim_state *state);

/* Returns false if there is no room. */
bool ph_visited_add(struct ph_visited *visited, const struct ph_sim_state *state,
                    struct ph_tree_node *node);

/* Calls `release` once for each time that a node was added. */
void ph_visited_free(struct ph_visited *visited, void (*release)(void *, struct ph_tree_node *),
                     void *data);

#endif
