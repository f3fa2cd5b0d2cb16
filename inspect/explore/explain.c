/* After a search: runs the schedules that will be shown once more, to put them into words. */
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/explore/failures.h"

/* To shrink one failure, and again to measure its delay, which loads the program many times. */
#define TIME_FOR_A_FAILURE (3 * PH_SECOND)
enum { LOADS_FOR_A_FAILURE = 20 };

static uint64_t end_of(const struct ph_search *search)
{
    return search->began + search->budget;
}

/* Without an `end`, it takes as long as it needs. */
static void run_again(struct ph_search *search, struct ph_search_outcome *outcome, uint64_t end)
{
    if (outcome->explanation || (end && ph_read_clock(CLOCK_MONOTONIC) >= end))
        return;
    struct ph_fork_server server;
    if (ph_search_open_server(search, &server, NULL)) {
        server.deadline = end;
        ph_fork_server_prepare(&server, outcome->schedule, search->run_timeout)->explains = true;
        if (ph_fork_server_run(&server)) {
            outcome->explanation = ph_search_checked(strdup(server.run->explanation));
            ph_buffer_add(&outcome->clues, server.run->clues, server.run->clues_size);
        }
    }
    ph_fork_server_close(&server);
}

static void explain(struct ph_search *search, struct ph_search_outcome *outcome, uint64_t end)
{
    if (outcome->schedule->count)
        run_again(search, outcome, end);
}

void ph_search_explain(struct ph_search *search, struct ph_search_outcome *outcome)
{
    explain(search, outcome, outcome->endless ? end_of(search) : 0);
}

/* The end of one of `count` equal shares of the time that is left. */
static uint64_t end_of_share(const struct ph_search *search, size_t count)
{
    uint64_t most = MAX(TIME_FOR_A_FAILURE, LOADS_FOR_A_FAILURE * search->run_time);
    uint64_t now = ph_read_clock(CLOCK_MONOTONIC), end = end_of(search);
    return now + (now < end ? MIN((end - now) / MAX(count, 1), most) : 0);
}

void ph_failures_diagnose(struct ph_failures *failures)
{
    struct ph_search *search = failures->search;
    struct ph_failure *all = failures->all, *end = all + failures->count;
    size_t shown = 0, left;
    for (struct ph_failure *each = all; each < end; each++)
        shown += each->is_shown;
    left = shown;
    for (struct ph_failure *each = all; each < end; each++) {
        if (!each->is_shown)
            continue;
        ph_failure_shrink(failures, each, end_of_share(search, 2 * left--));
        /* The first failure is worth its one run, even if the time is up. */
        explain(search, each->outcome, each == all && !each->outcome->endless ? 0 : end_of(search));
        /* The ordinary order has no decisions to tell, but it may have clues. */
        if (!each->outcome->timed_out && !ph_failure_cause(failures, each).site.size)
            run_again(search, each->outcome, end_of(search));
    }
    left = shown;
    for (struct ph_failure *each = all; each < end; each++)
        if (each->is_shown)
            ph_failure_measure_delay(failures, each, end_of_share(search, 1 + left--));
    for (size_t i = 0, failing = 0, others = 0; i < search->outcome_count; i++)
        if ((search->outcomes[i].status ? failing++ : others++) < PH_OUTCOMES_SHOWN)
            explain(search, &search->outcomes[i], end_of(search));
}
