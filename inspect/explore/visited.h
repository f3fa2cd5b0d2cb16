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

/* The node that reached this state with all the freedom in time that it has now, or NULL. */
struct ph_tree_node *ph_visited_find(const struct ph_visited *visited,
                                     const struct ph_sim_state *state);

/* Returns false if there is no room. */
bool ph_visited_add(struct ph_visited *visited, const struct ph_sim_state *state,
                    struct ph_tree_node *node);

/* Calls `release` once for each time that a node was added. */
void ph_visited_free(struct ph_visited *visited, void (*release)(void *, struct ph_tree_node *),
                     void *data);

#endif
