#include "inspect/explore/tree.h"

#include <stdlib.h>
#include <sys/param.h>

#include "inspect/explore/memory.h"

enum {
    SHARED_DEPTH = 2, /* every shard runs the schedules with fewer departures */
    FEW_OPTIONS = 4,
    MAX_COMPARED = 256, /* visits to one state */
    MAX_BYTES = 256 << 20,
};

struct choice {
    uint8_t options;
    uint8_t next; /* option to try; 0 while the choice is not known to matter */
};

struct ph_tree_node {
    struct ph_tree_node *parent, *next;
    struct ph_departure departure; /* its last */
    uint32_t depth;
    uint32_t holders; /* its level's list, its children and their runs, and its visited states */
    uint32_t first_choice, choice_count, cursor;
    uint32_t end; /* from this choice on, another node stands in for it */
    bool queued;
    struct choice choices[];
};

static size_t size_for(uint32_t choice_count)
{
    return sizeof(struct ph_tree_node) + choice_count * sizeof(struct choice);
}

static void release(struct ph_tree *tree, struct ph_tree_node *node)
{
    for (struct ph_tree_node *parent; node && !--node->holders; node = parent) {
        parent = node->parent;
        tree->bytes -= size_for(node->choice_count);
        free(node);
    }
}

static void want(struct ph_tree *tree, struct ph_tree_node *node, uint32_t index)
{
    struct ph_tree_level *level = &tree->levels[node->depth];
    if (node->choices[index].next || node->choices[index].options < 2)
        return;
    node->choices[index].next = 1;
    node->cursor = node->queued ? MIN(node->cursor, index) : index;
    if (node->queued)
        return;
    node->queued = true;
    node->holders++;
    node->next = NULL;
    *(level->first ? &level->last->next : &level->first) = node;
    level->last = node;
}

static void drop_first(struct ph_tree *tree, struct ph_tree_level *level)
{
    struct ph_tree_node *node = level->first;
    level->first = node->next;
    node->queued = false;
    release(tree, node);
}

static void note_omitted(struct ph_tree *tree, uint32_t depth)
{
    tree->first_omitted = tree->first_omitted ? MIN(tree->first_omitted, depth) : depth;
}

static bool matters(const struct ph_sim_run *run, uint32_t choice)
{
    return !run->analysed || run->marks[choice] & PH_MATTERS;
}

/* A run shares its first choices with its ancestors, and may be the first to see that one matters.
 */
static void tell_ancestors(struct ph_tree *tree, struct ph_tree_node *node,
                           const struct ph_sim_run *run)
{
    for (; tree->reduces && node; node = node->parent) {
        uint32_t shared = run->schedule.departures[node->depth].at - node->first_choice;
        for (uint32_t i = 0; i < shared; i++)
            if (!node->choices[i].next && matters(run, node->first_choice + i))
                want(tree, node, i);
    }
}

/* ---- Orders that meet again ---- */

/* The first choice at which the node's run and this one differ. */
static uint32_t fork_of(const struct ph_tree_node *node, const struct ph_schedule *schedule)
{
    uint32_t at = node->depth < schedule->count ? schedule->departures[node->depth].at : UINT32_MAX;
    for (; node->depth; node = node->parent) {
        const struct ph_departure *ours =
            node->depth <= schedule->count ? &schedule->departures[node->depth - 1] : NULL;
        if (!ours || ours->at != node->departure.at || ours->option != node->departure.option)
            at = MIN(node->departure.at, ours ? ours->at : UINT32_MAX);
    }
    return at;
}

/*
 * No run will go on from here to find out which of the choices since the fork matter, so all of
 * them must be tried. Without `acts`, it only says whether that is cheap.
 */
static bool open_choices(struct ph_tree *tree, struct ph_tree_node *node, uint32_t fork,
                         uint32_t end, bool acts)
{
    for (; node && end > fork; end = node->departure.at, node = node->parent) {
        for (uint32_t at = MAX(fork + 1, node->first_choice); at < end; at++) {
            const struct choice *choice = &node->choices[at - node->first_choice];
            if (!acts && !choice->next && choice->options > FEW_OPTIONS)
                return false;
            if (acts)
                want(tree, node, at - node->first_choice);
        }
    }
    return true;
}

/* Whether the search still goes on from this choice of the node's run. */
static bool is_live(const struct ph_tree_node *node, uint32_t choice)
{
    for (; node; choice = node->departure.at, node = node->parent)
        if (choice >= node->end)
            return false;
    return true;
}

/* No shard hears what the others find out, so each tries all that they share. */
static bool takes_all(const struct ph_tree *tree, uint32_t depth)
{
    return !tree->reduces || (tree->shards > 1 && depth < SHARED_DEPTH);
}

static bool cut_short(struct ph_tree *tree, struct ph_tree_node *node, uint32_t fork, uint32_t end)
{
    /* Only the ordinary run leads on to the searches of later tests. */
    if (!node->depth || takes_all(tree, node->depth) || fork >= end ||
        !open_choices(tree, node, fork, end, false))
        return false;
    open_choices(tree, node, fork, end, true);
    node->end = end;
    note_omitted(tree, node->depth + 1);
    return true;
}

/*
 * Of two runs that reach one state, the search goes on only from the one with more freedom in time.
 * Returns false if that is the other.
 */
static bool visit(struct ph_tree *tree, struct ph_tree_node *node,
                  const struct ph_schedule *schedule, const struct ph_sim_state *state)
{
    const struct ph_visit *latest = ph_visited_find(&tree->visited, state), *other = latest;
    for (unsigned i = 0; other && i < MAX_COMPARED; i++, other = other->earlier)
        if (ph_visit_covers(other, state) && is_live(other->node, other->choice))
            return !cut_short(tree, node, fork_of(other->node, schedule), state->choice);
    other = latest;
    for (unsigned i = 0; other && i < MAX_COMPARED; i++, other = other->earlier)
        if (ph_visit_is_covered(other, state) && is_live(other->node, other->choice))
            cut_short(tree, other->node, fork_of(other->node, schedule), other->choice);
    node->holders += ph_visited_add(&tree->visited, state, node);
    return true;
}

static void merge(struct ph_tree *tree, struct ph_tree_node *node, const struct ph_sim_run *run,
                  uint32_t end)
{
    for (uint32_t at = 0; run->analysed && at < run->state_words;) {
        const struct ph_sim_state *state = (const void *)&run->states[at];
        at += PH_STATE_WORDS + state->bound_count;
        if (state->choice >= end || !visit(tree, node, &run->schedule, state))
            return;
    }
}

/* ---- Adding and taking ---- */

static void add_node(struct ph_tree *tree, struct ph_tree_node *parent,
                     const struct ph_sim_run *run)
{
    uint32_t depth = run->schedule.count;
    struct ph_departure last =
        depth ? run->schedule.departures[depth - 1] : (struct ph_departure){0};
    uint32_t first = depth ? last.at + 1 : 0;
    uint32_t end = run->window_end ? run->window_end : run->choice_count;
    /* If none of the last choices matters, then all orders of those steps give the same. */
    while (end > first && (run->options[end - 1] < 2 || !matters(run, end - 1)))
        end--;
    if (end <= first)
        return;
    if (depth >= tree->max_depth || depth == PH_MAX_DEPARTURES || tree->bytes > MAX_BYTES) {
        tree->cut |= depth >= tree->max_depth;
        tree->overflowed |= depth < tree->max_depth;
        note_omitted(tree, depth + 1);
        return;
    }
    /* What a deeper run finds out may still make those matter. */
    uint32_t last_that_matters = end;
    if (tree->reduces)
        end = run->window_end ? run->window_end : run->choice_count;
    struct ph_tree_node *node = ph_search_checked(malloc(size_for(end - first)));
    *node = (struct ph_tree_node){.parent = parent,
                                  .departure = last,
                                  .depth = depth,
                                  .holders = 1,
                                  .first_choice = first,
                                  .end = UINT32_MAX,
                                  .choice_count = end - first};
    tree->bytes += size_for(end - first);
    if (parent)
        parent->holders++;
    bool omits = false;
    for (uint32_t i = 0; i < node->choice_count; i++) {
        node->choices[i] = (struct choice){run->options[first + i], 0};
        if (takes_all(tree, depth) || matters(run, first + i))
            want(tree, node, i);
        if (omits && matters(run, first + i))
            note_omitted(tree, depth + 1);
        omits |= !node->choices[i].next && node->choices[i].options > 1;
    }
    if (tree->reduces)
        merge(tree, node, run, last_that_matters);
    release(tree, node);
}

void ph_tree_add(struct ph_tree *tree, struct ph_tree_node *parent, const struct ph_sim_run *run)
{
    tell_ancestors(tree, parent, run);
    if (!parent || is_live(parent, run->schedule.departures[parent->depth].at))
        add_node(tree, parent, run);
    if (parent)
        ph_tree_abandon(tree, parent);
}

void ph_tree_abandon(struct ph_tree *tree, struct ph_tree_node *parent)
{
    tree->levels[parent->depth].running--;
    release(tree, parent);
}

bool ph_tree_owns(const struct ph_tree *tree, const struct ph_schedule *schedule)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < MIN(schedule->count, SHARED_DEPTH); i++)
        hash = ph_mix(hash ^
                      ((uint64_t)schedule->departures[i].at << 8 | schedule->departures[i].option));
    return hash % tree->shards == tree->shard;
}

/* The level's first node that has a child left, with its cursor at that child's choice. */
static struct ph_tree_node *first_of(struct ph_tree *tree, struct ph_tree_level *level)
{
    for (struct ph_tree_node *node; (node = level->first); drop_first(tree, level))
        for (; node->cursor < node->choice_count; node->cursor++)
            if (node->choices[node->cursor].next &&
                node->choices[node->cursor].next < node->choices[node->cursor].options &&
                is_live(node, node->first_choice + node->cursor))
                return node;
    return NULL;
}

struct ph_tree_node *ph_tree_take(struct ph_tree *tree, struct ph_schedule *schedule)
{
    for (struct ph_tree_level *level = tree->levels; level < tree->levels + PH_MAX_DEPARTURES;
         level++) {
        for (struct ph_tree_node *node; (node = first_of(tree, level));) {
            schedule->count = node->depth + 1;
            schedule->departures[node->depth] = (struct ph_departure){
                node->first_choice + node->cursor, node->choices[node->cursor].next++};
            for (const struct ph_tree_node *each = node; each->depth; each = each->parent)
                schedule->departures[each->depth - 1] = each->departure;
            if (schedule->count == SHARED_DEPTH && !ph_tree_owns(tree, schedule))
                continue;
            level->running++;
            node->holders++;
            return node;
        }
    }
    return NULL;
}

static uint32_t first_busy_level(struct ph_tree *tree)
{
    uint32_t depth = 0;
    while (depth < PH_MAX_DEPARTURES && !tree->levels[depth].running &&
           !first_of(tree, &tree->levels[depth]))
        depth++;
    return depth;
}

bool ph_tree_is_done(struct ph_tree *tree)
{
    return first_busy_level(tree) == PH_MAX_DEPARTURES;
}

uint32_t ph_tree_proved_depth(struct ph_tree *tree)
{
    uint32_t depth = first_busy_level(tree);
    return tree->first_omitted ? MIN(depth, tree->first_omitted - 1) : depth;
}

static void release_visited(void *tree, struct ph_tree_node *node)
{
    release(tree, node);
}

void ph_tree_free(struct ph_tree *tree)
{
    ph_visited_free(&tree->visited, release_visited, tree);
    for (size_t i = 0; i < PH_COUNT(tree->levels); i++)
        while (tree->levels[i].first)
            drop_first(tree, &tree->levels[i]);
}
