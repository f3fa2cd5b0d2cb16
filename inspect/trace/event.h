/* What a trace is made of, and the formats that it can take. */
#ifndef PH_INSPECT_TRACE_EVENT_H
#define PH_INSPECT_TRACE_EVENT_H

#include "inspect/trace/location.h"
#include "inspect/trace/writer.h"

/* The queues of the Node modes, then a browser's task sources in the order of enum ph_source. */
enum ph_queue {
    PH_QUEUE_SCRIPT,
    PH_QUEUE_TICKS,
    PH_QUEUE_MICROTASKS,
    PH_QUEUE_TIMERS,
    PH_QUEUE_PENDING,
    PH_QUEUE_PREPARE,
    PH_QUEUE_POLL,
    PH_QUEUE_CHECK,
    PH_QUEUE_CLOSE,
    PH_QUEUE_SOURCES,
    PH_QUEUE_COUNT = PH_QUEUE_SOURCES + PH_SOURCE_FRAME + 1,
};

/* One run of a callback, from when it was asked for. Times count from the program's start. */
struct ph_callback {
    uint64_t id;     /* in the order of asking */
    uint64_t parent; /* the callback that asked; 0 if none did */
    uint64_t queued, began;
    uint64_t delay;   /* a timer's */
    const char *name; /* such as "timer" or "promise job" */
    enum ph_queue queue;
    bool announced;                     /* there was a PH_EVENT_QUEUED for it */
    const struct ph_location *location; /* that asked for it; may be NULL */
    const struct ph_location *first;    /* of its first call into our APIs; may be NULL */
    const struct ph_location *function; /* the first of the script's that it ran; may be NULL */
};

enum ph_event_type {
    PH_EVENT_THREAD, /* text: its name */
    PH_EVENT_QUEUED, /* number: 1 if it repeats, and has only gone back to waiting */
    PH_EVENT_CANCELLED,
    PH_EVENT_BEGIN,
    PH_EVENT_END,
    PH_EVENT_PHASE,     /* has ended; `since` is when it began */
    PH_EVENT_OUTPUT,    /* number: the descriptor */
    PH_EVENT_PAINT,     /* a DOM change that this frame made visible */
    PH_EVENT_REQUEST,   /* number: the transfer's; text: method and URL */
    PH_EVENT_SERVE,     /* the same, for a request that the script's server got */
    PH_EVENT_RESPONSE,  /* number: the transfer's; text: how it ended */
    PH_EVENT_WAIT,      /* the script stands still for a child; text: its program */
    PH_EVENT_WAITED,    /* text: how that child ended */
    PH_EVENT_CALL,      /* a function begins or resumes; text: its name */
    PH_EVENT_RETURN,    /* it ends or is suspended; number: 1 if it threw */
    PH_EVENT_CALLS_CUT, /* later calls are left out */
    PH_EVENT_THROW,     /* text: what was thrown */
    PH_EVENT_UNCAUGHT,  /* text: the same; number: 1 if it is a promise's reason */
    PH_EVENT_PAGE,      /* text: the document's markup at the end */
    PH_EVENT_EXIT,      /* number: the status; text: idle, exit, timeout, signal or stopped */
};

struct ph_event {
    enum ph_event_type type;
    unsigned thread; /* 0 is the main one */
    unsigned depth;  /* of the callbacks that have begun around it */
    enum ph_phase phase;
    uint64_t iteration, time, since, number;
    const struct ph_callback *callback;
    size_t queue_length; /* of the callback's queue, afterwards */
    const struct ph_location *location;
    const char *text;
    size_t size;
};

enum ph_queue ph_queue_of(const struct ph_loop *loop, const struct ph_task *task);

const char *ph_task_name(const struct ph_task *task); /* such as "timer" */
const char *ph_step_name(const char *step);           /* for a method of the `Lifecycle` */
const char *ph_queue_name(enum ph_queue queue);
const char *ph_phase_name(enum ph_phase phase);

struct ph_trace;

/* A process writes at most one trace, so a format keeps its state in static variables. */
struct ph_trace_format {
    bool shows_output; /* so the program's own is not written as well */
    bool for_viewer;   /* it has calls unasked, and the page's markup */
    void (*open)(struct ph_trace *trace);
    void (*write)(struct ph_trace *trace, const struct ph_event *event);
    void (*close)(struct ph_trace *trace);
};

extern const struct ph_trace_format ph_trace_text;        /* for people */
extern const struct ph_trace_format ph_trace_chrome;      /* Trace Event JSON */
extern const struct ph_trace_format ph_trace_chrome_part; /* only the events of that */
extern const struct ph_trace_format ph_trace_log;         /* a JSON array of rows: see log.c */
extern const struct ph_trace_format ph_trace_page;        /* that log inside the viewer */

#endif
