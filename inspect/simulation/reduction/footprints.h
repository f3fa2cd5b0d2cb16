/* What each step reads and writes of the heap and of the process. A location is anything that steps
 * can share. */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_FOOTPRINTS_H
#define PH_INSPECT_SIMULATION_REDUCTION_FOOTPRINTS_H

#include "inspect/simulation/reduction/history.h"

/* Every step reads the first, so one that writes it conflicts with all others. */
enum {
    PH_AT_EVERYTHING,
    PH_AT_LIVENESS, /* every step reads it too, but learns nothing from it */
    PH_AT_OUTPUT,
    PH_AT_CLOCK,
    PH_AT_FILE_CLOCK, /* what changes of files read; it counts only if their times are looked at */
    PH_AT_RANDOM,     /* those of crypto */
    PH_AT_MOCK,
    PH_AT_PORTS,
    PH_FIXED_LOCATIONS
};

void ph_footprints_begin(struct ph_js *js, bool (*join)(uint32_t location, bool last));

uint32_t ph_location_new(void);

/* One that no step's hash depends on. */
uint32_t ph_location_of_file(void);
uint32_t ph_location_of_contents(void *object);

/* Of the host's object whose method is running, or PH_NONE. */
uint32_t ph_location_of_host(void);

/* By the step that is running. */
void ph_use(uint32_t location, enum ph_touch how);

/* Logs the uses since the last call, and returns the step's `hash` with its reads added. */
uint64_t ph_footprints_flush(uint64_t hash);

#endif
