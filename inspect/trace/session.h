/* A script or page as this process's one program, with whatever watches it. */
#ifndef PH_INSPECT_TRACE_SESSION_H
#define PH_INSPECT_TRACE_SESSION_H

#include "inspect/trace/tracker.h"

/* One for all of a program's threads, which take turns. */
struct ph_virtual_clock {
    uint64_t (*peek)(void);               /* the time, without moving it */
    void (*attach)(struct ph_loop *loop); /* on the loop's thread, before it is used */
    void (*detach)(void);                 /* on the same thread, once its runtime has gone */
    void (*busy)(void);                   /* JavaScript has run for a while */
};

struct ph_session {
    const struct ph_mode *mode;
    struct ph_js_options *program;
    struct ph_world world;
    struct ph_virtual_clock *clock; /* NULL for the real one */

    /* These may still be set between ph_session_open() and ph_session_run(). */
    const struct ph_trace_format *format; /* may be NULL */
    int trace_fd;
    bool calls;               /* the trace has each call and return */
    uint64_t timeout;         /* real time; 0 for none */
    const char *timeout_text; /* as the user wrote it */
    int timeout_status;
    bool excludes_cpu_wait;            /* time spent waiting for a processor does not count */
    bool no_paints;                    /* so that a trace adds no frames */
    void (*ended)(bool timed_out);     /* just before the process does; may be NULL */
    bool all_locations;                /* the tracker knows the location of every task */
    struct ph_observer *next_observer; /* see tracker.h */
};

/* The format for "-" or a file's name, or NULL. */
const struct ph_trace_format *ph_trace_format_for(const char *target);

/* Makes the loop and the runtime. Once a process. Returns NULL after saying why not. */
struct ph_js *ph_session_open(struct ph_session *session);

/* Runs the program, and ends the process with its exit status. */
_Noreturn void ph_session_run(void);

/* Stops the timeout's clock, or lets it go on. */
void ph_session_stop_timeout(bool stopped);

/* In a forked process, which inherits no timer: gives it this long from now. */
void ph_session_restart_timeout(uint64_t timeout);

/* From any of its threads: completes the trace and ends the process. */
_Noreturn void ph_session_end(int status);

#endif
