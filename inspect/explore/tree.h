/*
 * The schedules that are left to run. Each run that has ended is a node, and its children have
 * one departure more, after its last. Those with the fewest departures are taken first.
 */
#ifndef PH_INSPECT_EXPLORE_TREE_H
#define PH_INSPECT_EXPLORE_TREE_H

#include "inspect/explore/visited.h"

/* Zeroed but for its settings, it is empty. */
struct ph_tree {
    /*
     * It tries a choice's other options only once some run has found that the choice matters, and
     * goes on from each state only once.
     */
    bool reduces;
    uint32_t max_depth; /* in departures */
    unsigned shard, shards;

    struct ph_tree_level {
        struct ph_tree_node *first, *last; /* those with children left */
        unsigned running;                  /* children of this level's nodes */
    } levels[PH_MAX_DEPARTURES];
    struct ph_visited visited;
    uint32_t first_omitted; /* the depth of the first schedule that it left out; or 0 */
    bool cut;               /* it left some out for their depth */
    bool overflowed;        /* it had no room for some */
    size_t bytes;
};

/* Takes the result of the ordinary run if `parent` is NULL, or else of a run from ph_tree_take().
 */
void ph_tree_add(struct ph_tree *tree, struct ph_tree_node *parent, const struct ph_sim_run *run);

/* Fills in the next schedule and returns its parent. Returns NULL if none is left for now. */
struct ph_tree_node *ph_tree_take(struct ph_tree *tree, struct ph_schedule *schedule);

/* For a run from ph_tree_take() that will have no result. */
void ph_tree_abandon(struct ph_tree *tree, struct ph_tree_node *parent);

/* Whether nothing is left, and nothing is running. */
bool ph_tree_is_done(struct ph_tree *tree);

/* Every schedule with at most this many departures has been run, or gives what one of those gave.
 */
uint32_t ph_tree_proved_depth(struct ph_tree *tree);

/* Whether this shard counts the schedule. Every shard runs the first few, to find its own. */
bool ph_tree_owns(const struct ph_tree *tree, const struct ph_schedule *schedule);

void ph_tree_free(struct ph_tree *tree);

#endif
