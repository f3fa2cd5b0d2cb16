/* Runs a program under one schedule after another, and keeps each distinct outcome. */
#ifndef PH_INSPECT_EXPLORE_SEARCH_H
#define PH_INSPECT_EXPLORE_SEARCH_H

#include "inspect/explore/outcomes.h"

enum { PH_OUTCOMES_SHOWN = 10 }; /* of those that pass, and of the failures of one test */

#define PH_ANY_DEPTH UINT32_MAX

void ph_search_run(struct ph_search *search);

static inline bool ph_search_complete(const struct ph_search *search)
{
    return search->exhausted && !search->gaps;
}

/* Whether it has proved the depth that it was asked for. */
static inline bool ph_search_reached_depth(const struct ph_search *search)
{
    return search->run_time && search->depth >= search->max_depth && !search->gaps;
}

/* Whether the short runs have got further than the whole ones. */
static inline bool ph_search_has_short_depth(const struct ph_search *search)
{
    return !search->exhausted && !search->gaps && search->short_depth > search->depth;
}

/* These return false if the search has to stop. They fill in `refusal` if it was refused. */
bool ph_search_open_server(struct ph_search *search, struct ph_fork_server *server,
                           const struct ph_sim_run *warm);
bool ph_search_finish_run(struct ph_search *search, struct ph_fork_server *server);

/* ---- explain.c ---- */

/* Puts the outcome's departures into words. */
void ph_search_explain(struct ph_search *search, struct ph_search_outcome *outcome);

#endif
