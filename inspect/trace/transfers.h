/* A transport that counts and traces the requests that it hands on to another. */
#ifndef PH_INSPECT_TRACE_TRANSFERS_H
#define PH_INSPECT_TRACE_TRANSFERS_H

#include "net/http/transport.h"

/* Puts it in front of the world's own. Once a process. */
void ph_transfers_observe(struct ph_world *world);

size_t ph_transfers_under_way(void);

#endif
