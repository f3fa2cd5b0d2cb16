/* What could come next in a simulated run's poll phase, and which of those the schedule takes. */
#ifndef PH_INSPECT_SIMULATION_CANDIDATES_H
#define PH_INSPECT_SIMULATION_CANDIDATES_H

#include "inspect/simulation/io_events.h"
#include "inspect/simulation/threads.h"

struct ph_candidate {
    enum {
        PH_CANDIDATE_CONTINUE,
        PH_CANDIDATE_EVENT,
        PH_CANDIDATE_THREAD,
        PH_CANDIDATE_SLEEP
    } type;
    struct ph_io_event *event;
    struct ph_sim_thread *thread; /* to run, or whose deadline to sleep until */
    int rank;                     /* the lowest is the ordinary one */
};

struct ph_candidates {
    struct ph_candidate all[PH_MAX_OPTIONS];
    unsigned count;
};

void ph_offer_continue(struct ph_candidates *candidates);
void ph_offer_event(struct ph_candidates *candidates, struct ph_io_event *event);
void ph_offer_threads(struct ph_candidates *candidates);
void ph_offer_sleep(struct ph_candidates *candidates);

/* Events leave room for the loop's own options, so that a crowd of them cannot starve it. */
bool ph_candidates_full(const struct ph_candidates *candidates);

/* There must be one. If `forced`, it is the ordinary one, and the schedule is not asked. */
struct ph_candidate ph_candidates_choose(struct ph_candidates *candidates, bool forced);

/* Whether it is surely past the earliest time at which the event can come, or the latest. */
bool ph_io_event_can_arrive(const struct ph_io_event *event);
bool ph_io_event_is_overdue(const struct ph_io_event *event);

/* Whether the thread waits for a time. */
bool ph_sim_thread_is_asleep(const struct ph_sim_thread *thread);

/* Whether time can reach `time` with nothing from outside overdue; or makes it so. */
bool ph_within_latency(uint64_t time, bool require);

#endif
