/* What could come next in a sealed run's poll phase, and which of those the schedule takes. */
#ifndef PH_INSPECT_SIMULATION_CANDIDATES_H
#define PH_INSPECT_SIMULATION_CANDIDATES_H

#include "inspect/simulation/io_events.h"
#include "inspect/simulation/threads.h"

struct ph_option {
    enum { PH_OPTION_GO_ON, PH_OPTION_EVENT, PH_OPTION_THREAD, PH_OPTION_SLEEP } type;
    struct ph_outside *event;
    struct ph_turn *turn; /* to run, or whose deadline to sleep until */
    int rank;             /* the lowest is the ordinary one */
};

struct ph_options {
    struct ph_option all[PH_MOST_OPTIONS];
    unsigned count;
};

void ph_offer_going_on(struct ph_options *options);
void ph_offer_event(struct ph_options *options, struct ph_outside *event);
void ph_offer_threads(struct ph_options *options);
void ph_offer_sleep(struct ph_options *options);

/* Events leave room for the loop's own options, so that a crowd of them cannot starve it. */
bool ph_options_full(const struct ph_options *options);

/* There must be one. If `forced`, it is the ordinary one, and the schedule is not asked. */
struct ph_option ph_options_choose(struct ph_options *options, bool forced);

/* Whether it is surely past the earliest time at which the event can come, or the latest. */
bool ph_event_has_begun(const struct ph_outside *event);
bool ph_event_is_overdue(const struct ph_outside *event);

/* Whether the thread waits for a time. */
bool ph_turn_is_asleep(const struct ph_turn *turn);

/* Whether time can reach `instant` with nothing from outside overdue; or makes it so. */
bool ph_stays_in_time(uint64_t instant, bool require);

#endif
