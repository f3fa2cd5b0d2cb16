#include "inspect/explore/outcomes.h"

#include <search.h>
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/explore/causes.h"

static uint64_t hash_causes(struct ph_search_outcome outcome, const struct ph_fork_server *server)
{
    uint64_t hash = 0;
    struct ph_cause cause;
    outcome.errors = ph_fork_server_output(server, 2);
    outcome.tests = ph_fork_server_output(server, PH_OUTPUT_TESTS);
    for (struct ph_cause_reader reader = {.outcome = &outcome}; ph_next_cause(&reader, &cause);)
        hash = ph_mix(hash ^ cause.key);
    free(outcome.errors.bytes);
    free(outcome.tests.bytes);
    return hash;
}

struct ph_search_outcome ph_search_outcome_of(const struct ph_fork_server *server)
{
    struct ph_search_outcome outcome = {.output = ph_fork_server_output(server, 1),
                                        .status = server->status,
                                        .signal = server->signal,
                                        .endless = server->run->ending == PH_ENDLESS};
    outcome.causes = outcome.status ? hash_causes(outcome, server) : 0;
    return outcome;
}

/* Where a run that never ends is cut off is no part of its outcome. */
static int compare_outcomes(const void *first, const void *second)
{
    const struct ph_search_outcome *a = first, *b = second;
    if (a->status != b->status || a->endless != b->endless)
        return a->status != b->status ? a->status - b->status : a->endless - b->endless;
    if (a->causes != b->causes)
        return a->causes < b->causes ? -1 : 1;
    enum { ENDLESS_PREFIX = 256 };
    size_t a_size = a->endless ? MIN(a->output.size, ENDLESS_PREFIX) : a->output.size;
    size_t b_size = b->endless ? MIN(b->output.size, ENDLESS_PREFIX) : b->output.size;
    return a_size != b_size ? (a_size < b_size ? -1 : 1)
                            : memcmp(a->output.bytes, b->output.bytes, a_size);
}

bool ph_search_gives(const struct ph_fork_server *server, const struct ph_search_outcome *wanted)
{
    struct ph_search_outcome outcome = ph_search_outcome_of(server);
    bool same = compare_outcomes(&outcome, wanted) == 0 && !server->run->diverged;
    free(outcome.output.bytes);
    return same;
}

void ph_search_keep_run(struct ph_search_outcome *outcome, const struct ph_fork_server *server)
{
    const struct ph_schedule *schedule = &server->run->schedule;
    free(outcome->errors.bytes);
    free(outcome->tests.bytes);
    free(outcome->explanation);
    outcome->explanation = NULL;
    outcome->clues.size = 0;
    outcome->timed_out = server->run->timed_out;
    outcome->longest_wait = server->run->longest_wait;
    outcome->errors = ph_fork_server_output(server, 2);
    outcome->tests = ph_fork_server_output(server, PH_OUTPUT_TESTS);
    outcome->schedule = ph_search_checked(realloc(outcome->schedule, sizeof(*schedule)));
    ph_schedule_copy(outcome->schedule, schedule);
}

static struct ph_search_outcome *file(struct ph_search *search, const struct ph_fork_server *server,
                                      bool always_counts)
{
    struct ph_search_outcome *fresh = &search->outcomes[search->outcome_count];
    *fresh = ph_search_outcome_of(server);
    struct ph_search_outcome *outcome = *(struct ph_search_outcome **)ph_search_checked(
        tsearch(fresh, &search->index, compare_outcomes));
    const struct ph_schedule *schedule = &server->run->schedule, *known = outcome->schedule;
    /* Servers finish in any order, and the report should not depend on it. */
    if (!known || schedule->count < known->count ||
        (schedule->count == known->count && !server->run->shuffle &&
         (outcome->shuffled || memcmp(schedule->departures, known->departures,
                                      known->count * sizeof(*known->departures)) < 0))) {
        ph_search_keep_run(outcome, server);
        outcome->shuffled = server->run->shuffle;
    }
    if (always_counts || outcome == fresh) {
        outcome->count++;
        search->schedules++;
        search->random_schedules += server->run->shuffle != 0;
    }
    if (outcome != fresh) {
        free(fresh->output.bytes);
        return outcome;
    }
    search->outcome_count++;
    search->kept_bytes += outcome->output.size + outcome->errors.size + outcome->tests.size;
    if (outcome->status && !search->failure_count++)
        search->first_failure = ph_read_clock(CLOCK_MONOTONIC) - search->began;
    return outcome;
}

void ph_search_record(struct ph_search *search, const struct ph_fork_server *server)
{
    file(search, server, true);
}

struct ph_search_outcome *ph_search_file(struct ph_search *search,
                                         const struct ph_fork_server *server)
{
    return search->outcome_count < PH_MAX_OUTCOMES ? file(search, server, false) : NULL;
}

static void leave_outcome(void *outcome)
{
    (void)outcome;
}

void ph_search_free(struct ph_search *search)
{
    tdestroy(search->index, leave_outcome);
    for (size_t i = 0; i < search->outcome_count; i++)
        ph_search_free_outcome(&search->outcomes[i]);
    free(search->outcomes);
}
