/* A search's settings and what it has found: its distinct outcomes. */
#ifndef PH_INSPECT_EXPLORE_OUTCOMES_H
#define PH_INSPECT_EXPLORE_OUTCOMES_H

#include "inspect/explore/memory.h"
#include "inspect/explore/outcome.h"
#include "inspect/simulation/fork_server.h"

enum { PH_MAX_OUTCOMES = 10000, PH_MAX_KEPT_BYTES = 512 << 20 };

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
    uint64_t short_schedules; /* that ended early, and are not among those */
    uint64_t began;           /* on CLOCK_MONOTONIC */
    uint64_t elapsed, first_failure;
    uint32_t depth;       /* no schedule with at most this many departures has another outcome */
    uint32_t short_depth; /* as `depth`, but only to the end of the departing tests */
    bool exhausted;       /* nor has any other */
    unsigned gaps;
    char refusal[512];    /* why it had to stop, or empty */
    uint64_t run_timeout; /* after which a run is taken to hang */
    uint64_t run_time;    /* of the ordinary run, with the loading of its modules */
};

static inline bool ph_search_full(const struct ph_search *search)
{
    return search->outcome_count >= PH_MAX_OUTCOMES || search->kept_bytes >= PH_MAX_KEPT_BYTES;
}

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

void ph_search_free(struct ph_search *search);

#endif
