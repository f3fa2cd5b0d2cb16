/* Simplifies an outcome's schedule, and runs it once more to put its departures into words. */
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/explore/search.h"

#define SIMPLIFYING_TIME (3 * PH_SECOND)

enum { RUNS_TO_SIMPLIFY = 50, LARGEST_SHARE = 4 }; /* of the budget: one part in so many */

static bool run_once(struct ph_search *search, struct ph_fork_server *server,
                     const struct ph_schedule *schedule, bool explains)
{
    struct ph_sim_run *run = ph_fork_server_prepare(server, schedule, search->run_timeout);
    run->explains = explains;
    run->may_fork = !explains;
    ph_fork_server_start(server);
    return ph_search_finish_run(search, server);
}

/* Drops one departure at a time, last first, as long as the outcome stays the same. */
static void simplify(struct ph_search *search, struct ph_search_outcome *outcome, uint64_t end)
{
    struct ph_fork_server server;
    struct ph_schedule *attempt = ph_search_checked(malloc(sizeof(*attempt)));
    bool open = ph_search_open_server(search, &server, NULL);
    server.deadline = end;
    for (uint32_t i = outcome->schedule->count; open && i--;) {
        ph_schedule_copy(attempt, outcome->schedule);
        memmove(&attempt->departures[i], &attempt->departures[i + 1],
                (--attempt->count - i) * sizeof(*attempt->departures));
        if (!run_once(search, &server, attempt, false))
            break;
        if (ph_search_gives(&server, outcome))
            ph_search_keep_run(outcome, &server);
    }
    ph_fork_server_close(&server);
    free(attempt);
}

void ph_search_explain(struct ph_search *search, struct ph_search_outcome *outcome)
{
    uint64_t now = ph_read_clock(CLOCK_MONOTONIC), end = search->began + search->budget;
    /* The first failure is worth its one run, even if the time is up. */
    bool is_first = outcome->status || search->max_schedules;
    for (const struct ph_search_outcome *each = search->outcomes; each < outcome; each++)
        is_first &= !each->status;
    if (!outcome->schedule->count || (now >= end && !is_first))
        return;
    if (outcome->shuffled && now < end)
        simplify(search, outcome, now + MIN((end - now) / 2, SIMPLIFYING_TIME));

    struct ph_fork_server server;
    if (ph_search_open_server(search, &server, NULL)) {
        server.deadline = is_first && !outcome->endless ? 0 : end;
        if (run_once(search, &server, outcome->schedule, true))
            outcome->explanation = ph_search_checked(strdup(server.run->explanation));
    }
    ph_fork_server_close(&server);
}

uint64_t ph_search_time_to_explain(const struct ph_search *search)
{
    size_t failures = MIN(search->failure_count, PH_OUTCOMES_SHOWN);
    size_t others = MIN(search->outcome_count - search->failure_count, PH_OUTCOMES_SHOWN);
    if (search->max_schedules || (!failures && others < 2))
        return 0;
    return MIN((failures * RUNS_TO_SIMPLIFY + others) * search->run_time,
               search->budget / LARGEST_SHARE);
}
