/* Why is it stuck? Watches a program for a moment, then says what holds or blocks its loop. */
#ifndef PH_INSPECT_TRACE_STUCK_H
#define PH_INSPECT_TRACE_STUCK_H

#include <stdio.h>

#include "inspect/trace/tracker.h"

struct ph_inquiry {
    struct ph_tracker *tracker;
    uint64_t begun, iteration;     /* the tracker's and the loop's, when it opened */
    uint64_t opened;               /* in the thread's CPU time */
    const struct ph_place *sample; /* where JavaScript was last seen running */
};

/* Turns the tracker's full attention on the program. */
struct ph_inquiry ph_inquiry_open(struct ph_tracker *tracker);

/* Whether it has seen enough. `running` says that JavaScript is on the stack, to be sampled. */
bool ph_inquiry_done(struct ph_inquiry *inquiry, bool running);

void ph_inquiry_report(const struct ph_inquiry *inquiry, FILE *out);

/* Lists what keeps the loop alive. */
void ph_report_alive(struct ph_tracker *tracker, FILE *out);

#endif
