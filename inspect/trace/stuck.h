/* Why is it stuck? Watches a program for a moment, then says what holds or blocks its loop. */
#ifndef PH_INSPECT_TRACE_STUCK_H
#define PH_INSPECT_TRACE_STUCK_H

#include <stdio.h>

#include "inspect/trace/tracker.h"

struct ph_diagnosis {
    struct ph_tracker *tracker;
    uint64_t begun, iteration;        /* the tracker's and the loop's, when it opened */
    uint64_t opened;                  /* in the thread's CPU time */
    const struct ph_location *sample; /* where JavaScript was last seen running */
};

/* Turns the tracker's full attention on the program. */
struct ph_diagnosis ph_diagnosis_open(struct ph_tracker *tracker);

/* Whether it has seen enough. `running` says that JavaScript is on the stack, to be sampled. */
bool ph_diagnosis_done(struct ph_diagnosis *diagnosis, bool running);

void ph_diagnosis_report(const struct ph_diagnosis *diagnosis, FILE *out);

/* Lists what keeps the loop alive. */
void ph_report_alive(struct ph_tracker *tracker, FILE *out);

#endif
