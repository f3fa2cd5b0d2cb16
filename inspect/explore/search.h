/* Runs a program under one schedule after another, and keeps each distinct outcome. */
#ifndef PH_INSPECT_EXPLORE_SEARCH_H
#define PH_INSPECT_EXPLORE_SEARCH_H

#include "inspect/simulation/fork_server.h"

enum { PH_MAX_OUTCOMES = 10000, PH_MAX_KEPT_BYTES = 512 << 20 };

struct ph_search_outcome {
    struct ph_buffer output, errors;
    int status, signal;
    bool endless;
    uint64_t count;
    struct ph_schedule *schedule; /* the simplest that gave it */
    bool shuffled;                /* that one was random, and has yet to be made simple */
    char *explanation;            /* see ph_search_explain() */
};

struct ph_search {
    const struct ph_simulation *simulation;
    struct ph_schedule settings; /* with no departures */
    uint64_t budget;
    unsigned shard, shards; /* from 0; at least 1 */
    /* If not 0, the search is systematic only, and stops at a second outcome. */
    uint64_t max_schedules;
    void (*progress)(const struct ph_search *search); /* may be NULL */

    struct ph_search_outcome *outcomes; /* in the order found */
    size_t outcome_count, failure_count;
    size_t kept_bytes; /* of their output */
    uint64_t schedules, random_schedules;
    uint64_t elapsed, first_failure;
    uint32_t depth; /* every schedule with fewer departures has been run */
    bool exhausted; /* no schedule is left */
    unsigned gaps;
    char refusal[512]; /* why it had to stop, or empty */
    uint64_t run_timeout;
};

void ph_search_run(struct ph_search *search);

/* Gives the outcome as few departures as it can, and their explanation. */
void ph_search_explain(struct ph_search *search, struct ph_search_outcome *outcome);

void ph_search_free(struct ph_search *search);

static inline bool ph_search_full(const struct ph_search *search)
{
    return search->outcome_count >= PH_MAX_OUTCOMES || search->kept_bytes >= PH_MAX_KEPT_BYTES;
}

static inline bool ph_search_complete(const struct ph_search *search)
{
    return search->exhausted && !search->gaps;
}

/* ---- report.c ---- */

enum { PH_OUTCOMES_SHOWN = 10 }; /* of those that fail, and of the rest */

/* `replay_tail` is what follows the ID in a command that replays a schedule. */
void ph_search_print(const struct ph_search *search, const char *replay_tail);
void ph_search_print_json(const struct ph_search *search);

#endif
