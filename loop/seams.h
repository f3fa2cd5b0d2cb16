/*
 * Where tools plug into the one real loop. Each seam is a table that its owner
 * embeds in a larger struct, and is set before the loop is first used.
 */
#ifndef PH_LOOP_SEAMS_H
#define PH_LOOP_SEAMS_H

#include <time.h>

#include "phased.h"

#define PH_NEVER UINT64_MAX

/* ---- The clock ---- */

struct ph_clock {
    uint64_t (*monotonic)(struct ph_clock *clock);
    uint64_t (*wall)(struct ph_clock *clock); /* since 1970 */
    /* Polls until something is ready or monotonic() reaches `deadline`. */
    void (*wait)(struct ph_clock *clock, struct ph_loop *loop, uint64_t deadline);
    /* Lets time pass until `deadline`, and polls nothing. */
    void (*pause)(struct ph_clock *clock, uint64_t deadline);
};

struct ph_clock ph_clock_real(void);

/* One of the system's clocks, whichever clock the loop has. */
static inline uint64_t ph_read_clock(clockid_t id)
{
    struct timespec now;
    clock_gettime(id, &now);
    return (uint64_t)now.tv_sec * PH_SECOND + (uint64_t)now.tv_nsec;
}

static inline struct timespec ph_timespec(uint64_t time)
{
    return (struct timespec){(time_t)(time / PH_SECOND), (long)(time % PH_SECOND)};
}

/*
 * A clock whose readings are unknowns, settled only as far as they are compared.
 * A delay may be added to such a symbolic time, but only these functions compare
 * two of them. They also take plain times, PH_NEVER among them.
 */
struct ph_symbolic_clock {
    uint64_t (*read)(void);
    bool (*not_after)(uint64_t a, uint64_t b);
    uint64_t (*earliest)(uint64_t time); /* the first time that it could still be */
};

/* ---- The observer ---- */

enum ph_kind {
    PH_KIND_SCRIPT, /* run by the loop's owner, outside any phase */
    PH_KIND_TICK,
    PH_KIND_MICROTASK,
    PH_KIND_TIMER,
    PH_KIND_PENDING,
    PH_KIND_IDLE,
    PH_KIND_PREPARE,
    PH_KIND_IO,
    PH_KIND_HTTP,
    PH_KIND_WORK,
    PH_KIND_WAKE,
    PH_KIND_POSTED,
    PH_KIND_IMMEDIATE,
    PH_KIND_CHECK,
    PH_KIND_CLOSE,
};

enum ph_phase {
    PH_PHASE_NONE, /* outside ph_loop_run() */
    PH_PHASE_TIMERS,
    PH_PHASE_PENDING,
    PH_PHASE_PREPARE,
    PH_PHASE_POLL,
    PH_PHASE_CHECK,
    PH_PHASE_CLOSE,
    PH_PHASE_TASK, /* browser mode's one task of an iteration */
};

struct ph_observer {
    void (*enqueue)(struct ph_observer *observer, struct ph_task *task); /* queued or started */
    void (*cancel)(struct ph_observer *observer, struct ph_task *task);  /* cancelled or stopped */
    void (*phase)(struct ph_observer *observer, enum ph_phase phase);
    /* These nest where a callback holds a checkpoint. The task may be gone by end(). */
    void (*begin)(struct ph_observer *observer, struct ph_task *task);
    void (*end)(struct ph_observer *observer);
};

/* ---- The chooser ---- */

enum ph_choice {
    PH_CHOICE_QUICK_START,  /* whether the loop starts within the main script's millisecond */
    PH_CHOICE_READY,        /* which of the descriptors found by one poll goes next */
    PH_CHOICE_TIMER_TURN,   /* whether an undelayed task follows three delayed timers */
    PH_CHOICE_EARLY_CLICK,  /* whether a user clicks before the page has settled */
    PH_CHOICE_FRAME_LATE,   /* whether a requested frame is a whole period away */
    PH_CHOICE_FRAME_TURN,   /* whether a requested frame and a ready task swap places */
    PH_CHOICE_IDLE_PUT_OFF, /* whether an idle period waits for later timers and frames */
    PH_CHOICE_PARSER_YIELD, /* whether the parser lets queued tasks run before it goes on */
    PH_CHOICE_SENDER_SLOW,  /* whether a thread is held up before it posts; the chooser does that */
};

struct ph_chooser {
    /* Returns a number below `count`. 0 is what a plain run does. */
    unsigned (*choose)(struct ph_chooser *chooser, enum ph_choice choice, unsigned count);
    /*
     * Does the poll phase's waiting and finding, if not NULL. It is asked for one
     * task after another, the first time with the deadline, until it returns NULL.
     */
    struct ph_task *(*poll)(struct ph_chooser *chooser, struct ph_loop *loop, uint64_t deadline);
};

/* ---- The world ---- */

struct ph_file_op;
struct ph_http_transport;
struct ph_monitors;
struct ph_processes;
struct ph_sockets;

/* What a program in a simulated world is told of its process id. Its parent's is one less. */
enum { PH_SIMULATED_PID = 4000002 };

/* Every way out of the process. No binding goes round it. */
struct ph_world {
    /* Blocks, on any thread. See loop/files.h. */
    int64_t (*file)(const struct ph_world *world, struct ph_file_op *op);
    /* Runs work->run, then has ph_work_finished() called on the loop's thread. */
    int (*work)(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work);
    /* Starts a detached thread with every signal blocked. */
    int (*thread)(const struct ph_world *world, void *(*run)(void *), void *data, size_t stack);
    int (*random)(const struct ph_world *world, void *bytes, size_t size);
    int (*signal)(const struct ph_world *world, int pid, int number); /* as kill() */
    /* The tables of net/, where NULL means the real network. */
    const struct ph_sockets *sockets;
    const struct ph_http_transport *http;
    /* The table of process/. NULL means real processes, or in a simulated world none at all. */
    const struct ph_processes *processes;
    const struct ph_monitors *monitors; /* NULL means that the kernel's events are polled for */
    bool simulated; /* it keeps a program's side effects in, and repeats its runs */
};

extern const struct ph_world ph_world_real;

/* ---- Microtasks ---- */

/* One FIFO queue: the loop's own, or a script engine's job queue. */
struct ph_microtasks {
    /* `task` has joined the end of loop->microtask_queue. May be NULL. */
    void (*queued)(struct ph_microtasks *source, struct ph_task *task);
    /* Takes the oldest microtask, or returns NULL. */
    struct ph_task *(*next)(struct ph_microtasks *source, struct ph_loop *loop);
    /* With ticks and microtasks exhausted, a task that the drain still owes. May be NULL. */
    struct ph_task *epilogue;
};

#endif
