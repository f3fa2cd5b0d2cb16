/* The connections between a script's own sockets, as locations and as causes of events. */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_SOCKET_USES_H
#define PH_INSPECT_SIMULATION_REDUCTION_SOCKET_USES_H

#include "loop/watch.h"
#include "net/stream/sockets.h"

/* The same sockets, with their connections kept in the history. */
const struct ph_sockets *ph_steps_follow_sockets(const struct ph_sockets *sockets);

void ph_socket_uses_begin(void);

/* The step that made the watch ready, and how long after that it may be served. */
uint32_t ph_socket_enabler(const struct ph_watch *watch, unsigned ready, uint64_t *max_delay);

/* The watch is served, or stops. */
void ph_socket_watched(const struct ph_watch *watch, bool stops);

#endif
