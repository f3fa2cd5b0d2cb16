/* A transport that counts and traces the requests that it hands on to another. */
#ifndef PH_INSPECT_TRACE_TRANSFERS_H
#define PH_INSPECT_TRACE_TRANSFERS_H

#include "inspect/trace/event.h"
#include "net/http/transport.h"

/* Puts it in front of the world's own. Once a process. */
void ph_transfers_observe(struct ph_world *world);

size_t ph_transfers_under_way(void);

/* Traces an exchange, which need not be one of this transport's. Returns the number for its end. */
uint64_t ph_transfers_note_start(struct ph_loop *loop, enum ph_event_type type, const char *method,
                                 const char *url);
void ph_transfers_note_end(struct ph_loop *loop, uint64_t number, const char *how);

#endif
