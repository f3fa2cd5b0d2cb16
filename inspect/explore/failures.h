/* The failing outcomes of a search, grouped by test and by cause, and what each group needs. */
#ifndef PH_INSPECT_EXPLORE_FAILURES_H
#define PH_INSPECT_EXPLORE_FAILURES_H

#include "inspect/explore/causes.h"
#include "inspect/explore/search.h"

struct ph_failure {
    uint64_t key;                      /* of its cause */
    struct ph_search_outcome *outcome; /* the one with the fewest departures */
    uint64_t schedules, outcomes;      /* that have this cause */
    size_t test, found;                /* places in the order of the tests, and of finding */
    bool is_shown;
    bool is_simplest; /* no schedule with fewer departures has this cause */
    enum {
        PH_DELAY_UNKNOWN,
        PH_DELAY_SUFFICES, /* the time ran out before shorter ones were tried */
        PH_DELAY_SHORTEST,
    } delay_is;
    uint32_t delay; /* the --latency with which it can happen, in milliseconds */
};

struct ph_failures {
    struct ph_search *search;
    struct ph_failure *all; /* by test */
    size_t count;
    void *usual_lines; /* a tsearch() tree of the lines that passing runs printed */
};

/* ---- failures.c ---- */

void ph_failures_collect(struct ph_failures *failures, struct ph_search *search);
void ph_failures_free(struct ph_failures *failures);

/* Whether the outcome has the cause with this key. */
bool ph_failures_find_cause(const struct ph_failures *failures,
                            const struct ph_search_outcome *outcome, uint64_t key,
                            struct ph_cause *cause);

/* As its outcome shows it. */
struct ph_cause ph_failure_cause(const struct ph_failures *failures,
                                 const struct ph_failure *failure);

/* Whether a run that passed has printed this line too. */
bool ph_failures_is_usual(const struct ph_failures *failures, struct ph_span line);

/* ---- explain.c ---- */

/* Shrinks and explains what will be shown, as far as the budget lasts. */
void ph_failures_diagnose(struct ph_failures *failures);

/* ---- shrink.c: each of these gives up at `end`, on CLOCK_MONOTONIC ---- */

/* Looks for a schedule with the same cause and fewer departures. */
void ph_failure_shrink(const struct ph_failures *failures, struct ph_failure *failure,
                       uint64_t end);

/* Looks for the lowest latency with which some schedule has the same cause. */
void ph_failure_measure_delay(const struct ph_failures *failures, struct ph_failure *failure,
                              uint64_t end);

#endif
