/* A mode: all that differs between Node, Node 10 and a browser. phases/ has the three. */
#ifndef PH_LOOP_MODE_H
#define PH_LOOP_MODE_H

#include "phased.h"

typedef void ph_queue_fn(struct ph_loop *loop, struct ph_task *task);

struct ph_mode {
    const char *name;

    /* Follows the main script of a program, which either returned or threw. */
    void (*after_script)(struct ph_loop *loop, bool returned);
    void (*begin)(struct ph_loop *loop); /* before PH_RUN_ALL iterates; may be NULL */
    void (*iterate)(struct ph_loop *loop);
    /* When the mode's timers and tasks next need the loop: 0 for now, or PH_NEVER. */
    uint64_t (*next_due)(struct ph_loop *loop);

    ph_queue_fn *next_tick;
    ph_queue_fn *immediate;
    ph_queue_fn *post;  /* an active task, with its source set */
    ph_queue_fn *serve; /* a task that poll found ready */
    ph_queue_fn *again; /* see ph_poll_again() */
    /* Every callback is one task of a source: a message, or a timer in the order of deadlines. */
    bool has_task_sources;
    bool old_sockets; /* they shut down and end as Node 10's do */

    int (*timer_arm)(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay);
    void (*timer_clear)(struct ph_loop *loop, struct ph_timer *timer); /* active or not */
    void (*timer_unref)(struct ph_loop *loop, struct ph_timer *timer); /* may be NULL */
    /* A callback has thrown, and the exception is about to be reported. May be NULL. */
    void (*threw)(struct ph_loop *loop);
};

enum { PH_MODE_COUNT = 3 };

/* Every mode. Schedule IDs and traces hold a mode's place here, so a new one goes last. */
extern const struct ph_mode *const ph_modes[PH_MODE_COUNT];
unsigned ph_mode_number(const struct ph_mode *mode);

#endif
