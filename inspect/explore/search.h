/* Runs a program under one schedule after another, and keeps each distinct outcome. */
#ifndef PH_INSPECT_EXPLORE_SEARCH_H
#define PH_INSPECT_EXPLORE_SEARCH_H

#include "inspect/explore/memory.h"
#include "inspect/simulation/fork_server.h"

enum { PH_MAX_OUTCOMES = 10000, PH_MAX_KEPT_BYTES = 512 << 20 };

enum { PH_OUTCOMES_SHOWN = 10 }; /* of those that pass, and of the failures of one test */

#define PH_ANY_DEPTH UINT32_MAX

struct ph_search_outcome {
    struct ph_buffer output, errors;
    struct ph_buffer tests; /* see ph_search_next_test() */
    int status, signal;
    bool endless, timed_out;
    uint64_t causes; /* a hash of why it failed; see causes.h */
    uint64_t count;
    struct ph_schedule *schedule; /* the simplest that gave it */
    bool shuffled;                /* that one was random */
    uint64_t longest_wait;        /* in its run */
    char *explanation;            /* see ph_search_explain() */
    struct ph_buffer clues;       /* of the same run; see clues.h */
};

struct ph_search {
    const struct ph_simulation *simulation;
    struct ph_schedule settings; /* with no departures */
    uint64_t budget;             /* for the search and its explanations together */
    unsigned shard, shards;      /* from 0; at least 1 */
    uint32_t max_depth;          /* it ends once it has proved this one; or PH_ANY_DEPTH */
    bool bails;                  /* it ends at the first failure */
    /* If not 0, the search is systematic only, and stops at a second outcome. */
    uint64_t max_schedules;
    void (*progress)(const struct ph_search *search); /* may be NULL */

    struct ph_search_outcome *outcomes; /* in the order found */
    size_t outcome_count, failure_count;
    size_t kept_bytes; /* of their output */
    void *index;       /* a tsearch() tree of them */
    uint64_t schedules, random_schedules;
    uint64_t began; /* on CLOCK_MONOTONIC */
    uint64_t elapsed, first_failure;
    uint32_t depth; /* no schedule with at most this many departures has another outcome */
    bool exhausted; /* nor has any other */
    unsigned gaps;
    char refusal[512];    /* why it had to stop, or empty */
    uint64_t run_timeout; /* after which a run is taken to hang */
    uint64_t run_time;    /* of the ordinary run, with the loading of its modules */
};

void ph_search_run(struct ph_search *search);

static inline bool ph_search_full(const struct ph_search *search)
{
    return search->outcome_count >= PH_MAX_OUTCOMES || search->kept_bytes >= PH_MAX_KEPT_BYTES;
}

static inline bool ph_search_complete(const struct ph_search *search)
{
    return search->exhausted && !search->gaps;
}

/* Whether it has proved the depth that it was asked for. */
static inline bool ph_search_reached_depth(const struct ph_search *search)
{
    return search->run_time && search->depth >= search->max_depth && !search->gaps;
}

/* These return false if the search has to stop. They fill in `refusal` if it was refused. */
bool ph_search_open_server(struct ph_search *search, struct ph_fork_server *server,
                           const struct ph_sim_run *warm);
bool ph_search_finish_run(struct ph_search *search, struct ph_fork_server *server);

/* ---- outcomes.c ---- */

/* Files the server's last run under its outcome. */
void ph_search_record(struct ph_search *search, const struct ph_fork_server *server);

/* The same for a run after the search, which counts only if its outcome is new. NULL if full. */
struct ph_search_outcome *ph_search_file(struct ph_search *search,
                                         const struct ph_fork_server *server);

/* Whether the server's last run followed its schedule to this outcome. */
bool ph_search_gives(const struct ph_fork_server *server, const struct ph_search_outcome *wanted);

/* Only what tells it from others. The caller frees its `output`. */
struct ph_search_outcome ph_search_outcome_of(const struct ph_fork_server *server);

/* Makes the server's last run the one that stands for the outcome. */
void ph_search_keep_run(struct ph_search_outcome *outcome, const struct ph_fork_server *server);

struct ph_test_result {
    const char *state; /* "passed", "failed" or "skipped" */
    const char *title, *message;
};

/* Steps through what the runner said of the outcome's tests. `*at` starts as 0. */
bool ph_search_next_test(const struct ph_search_outcome *outcome, size_t *at,
                         struct ph_test_result *result);

void ph_search_free_outcome(struct ph_search_outcome *outcome);
void ph_search_free(struct ph_search *search);

/* ---- explain.c ---- */

/* Puts the outcome's departures into words. */
void ph_search_explain(struct ph_search *search, struct ph_search_outcome *outcome);

/* How much of the budget to leave for what failures.h does after the search. */
uint64_t ph_search_time_to_explain(const struct ph_search *search);

#endif
