/*
 * A member or a global that we lack is undefined, so to use it throws one of the engine's own
 * errors. A search must hear of that even if the program catches it.
 */
#ifndef PH_INSPECT_SIMULATION_ABSENCES_H
#define PH_INSPECT_SIMULATION_ABSENCES_H

#include "js/host/host.h"

void ph_absences_watch(struct ph_js *js);

#endif
