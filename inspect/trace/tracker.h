/* The observer of one runtime: knows what waits and what runs, and who asked for each. */
#ifndef PH_INSPECT_TRACE_TRACKER_H
#define PH_INSPECT_TRACE_TRACKER_H

#include "base/hash.h"
#include "inspect/trace/calls.h"
#include "inspect/trace/trace.h"

/* A task that is queued or started. `hh.next` leads to newer ones. */
struct ph_pending_task {
    UT_hash_handle hh;
    struct ph_task *task;
    struct ph_callback callback;
    const struct ph_location *origin; /* its location, or else its nearest ancestor's */
};

struct ph_running {
    struct ph_callback callback;
    const struct ph_location *origin;
    bool shown;   /* its PH_EVENT_BEGIN has been written */
    bool ignored; /* a task of the tool's, not the program's */
};

enum { PH_MAX_NESTED = 8 };

struct ph_tracker {
    struct ph_observer observer;
    struct ph_job_observer job_observer;
    struct ph_call_tracker calls; /* its `detail` is an option */
    struct ph_js *js;
    struct ph_trace *trace; /* may be NULL */
    uint64_t (*now)(void);  /* reads the time without moving a virtual clock */
    unsigned thread;
    uint64_t captures; /* of the stack, left for short-lived tasks */
    bool may_detach;   /* stops observing those once `captures` runs out */
    void (*stepped)(struct ph_tracker *tracker); /* after each callback or phase; may be NULL */
    struct ph_observer *next_observer; /* told of each enqueue, cancel and begin; may be NULL */
    const struct ph_task *ignored;     /* a task of the tool's own */

    uint64_t time; /* the last reading; each is later, so that slices nest */
    struct ph_pending_task *pending_tasks;
    size_t lengths[PH_QUEUE_COUNT];

    const char *child; /* the program that the script stands still for, or NULL */
    const struct ph_location *child_site; /* that started it; may be NULL */

    struct ph_running running[PH_MAX_NESTED];
    unsigned depth;
    uint64_t located_requests, located_intervals;
    uint64_t begun;                      /* callbacks */
    uint64_t streak;                     /* ticks and microtasks since anything else ran */
    const struct ph_location *last_link; /* that queued the latest of those */
    bool ticking;                        /* and whether that is a tick */

    enum ph_phase phase;
    uint64_t phase_began, phase_iteration;
    bool phase_used;

    struct ph_link jobs; /* those in the engine's queue that were heard of, oldest first */
};

/* Fills in all but the options, which the caller has set, and starts observing. */
void ph_tracker_start(struct ph_tracker *tracker, struct ph_js *js);
void ph_tracker_stop(struct ph_tracker *tracker);

/* Begins or ends learning where each promise job comes from. A trace has that from the start. */
void ph_tracker_watch_jobs(struct ph_tracker *tracker, bool watch);

/* NULL if nothing is known of the task. */
struct ph_pending_task *ph_tracker_find(const struct ph_tracker *tracker,
                                        const struct ph_task *task);

/* Ends the callbacks that are running, as the program will not. */
void ph_tracker_unwind(struct ph_tracker *tracker);

/* The callback that runs, or NULL. */
struct ph_callback *ph_tracker_running(struct ph_tracker *tracker);

/* Writes the event as part of the running callback, after filling in when and where that is. */
void ph_tracker_write(struct ph_tracker *tracker, struct ph_event *event);

/* The same for an event with text, at the place that the script has reached. */
void ph_tracker_note(struct ph_tracker *tracker, enum ph_event_type type, uint64_t number,
                     const char *text, size_t size);

static inline struct ph_tracker *ph_tracker_of(const struct ph_loop *loop)
{
    return PH_CONTAINER(loop->handle_observer, struct ph_tracker, observer);
}

#endif
