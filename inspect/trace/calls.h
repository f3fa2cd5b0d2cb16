/* What a trace says of the script's functions: their calls, returns and throws. */
#ifndef PH_INSPECT_TRACE_CALLS_H
#define PH_INSPECT_TRACE_CALLS_H

#include "inspect/trace/location.h"

enum ph_call_detail {
    PH_CALLS_NONE,
    PH_CALLS_SOME, /* the first PH_MAX_TRACED_CALLS events outside node_modules */
    PH_CALLS_ALL,
};

enum { PH_MAX_TRACED_CALLS = 20000 };

/* Part of a tracker. */
struct ph_call_tracker {
    struct ph_call_observer observer;
    enum ph_call_detail detail;
    uint64_t events;
    const void *thrown; /* the last value that was thrown, if an object; never followed */
    const struct ph_location *thrown_at;
    uint64_t rejected_in; /* the callback that last found an unhandled rejection */
    bool unwinding;       /* it has left one function, and has yet to reach the caller */
};

struct ph_tracker;

void ph_calls_start(struct ph_tracker *tracker);

/* Whether calls still go into the trace. */
bool ph_calls_are_traced(const struct ph_call_tracker *calls);

/* Writes that nothing caught this value, which was thrown or was a promise's reason. */
void ph_calls_uncaught(struct ph_tracker *tracker, JSValueConst value, bool rejected);

#endif
