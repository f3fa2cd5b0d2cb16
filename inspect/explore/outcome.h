/* What a run printed and how it ended, with the simplest schedule that gave that. */
#ifndef PH_INSPECT_EXPLORE_OUTCOME_H
#define PH_INSPECT_EXPLORE_OUTCOME_H

#include "base/buffer.h"
#include "inspect/simulation/schedule.h"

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

struct ph_test_result {
    const char *state; /* "passed", "failed" or "skipped" */
    const char *title, *message;
};

/* Steps through what the runner said of the outcome's tests. `*at` starts as 0. */
bool ph_search_next_test(const struct ph_search_outcome *outcome, size_t *at,
                         struct ph_test_result *result);

/* The title of the latest test that was running when the run hung or crashed, or NULL. */
const char *ph_search_cut_off_test(const struct ph_search_outcome *outcome);

void ph_search_free_outcome(struct ph_search_outcome *outcome);

#endif
