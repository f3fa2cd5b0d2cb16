/* Follows the run's schedule, or makes one up, and records what else could have been chosen. */
#ifndef PH_INSPECT_SIMULATION_CHOICES_H
#define PH_INSPECT_SIMULATION_CHOICES_H

#include "inspect/simulation/descriptions.h"

enum { PH_MAX_OPTIONS = 255 };

/*
 * Returns a number below `count`, 0 being the ordinary option. `chains` may be
 * NULL, or name the chain of events that each option continues, for priorities.
 */
unsigned ph_decide(unsigned count, const uint32_t *chains);

/* How often the run has left the ordinary order. */
unsigned ph_choices_departures(void);

/* Whether it has taken every departure of its schedule. */
bool ph_choices_followed_all(void);

/* Whether the search takes the other options of this run's next choices from this run. */
bool ph_choices_are_searched(void);

/* Differs between two runs whose searches would stop at different tests. */
unsigned ph_choices_window_state(void);

/* The choice just made, for ph_choices_retract(). */
uint32_t ph_choices_last(void);

/* Its other options turned out to make no difference. */
void ph_choices_retract(uint32_t choice);

/* Adds a line to the run's explanation, if it wants one. */
void ph_explain_choice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* How many lines it has. */
size_t ph_explanation_count(void);

/* Adds to one of them, counted from 1, that its slow event lost to this too, unless it says so. */
void ph_explain_also_lost_to(size_t line, const char *winner);

/*
 * A run departs only within one test, so that tests add up and do not multiply. If that test
 * leaves work behind, the run may depart in the next one too.
 */
void ph_choices_begin_test(bool work_is_left);

/* Adds to the fingerprint. */
void ph_fingerprint_add(unsigned what);

/* Notes whether the schedule has departures that were never reached. */
void ph_choices_end(void);

#endif
