/* The loop's state, and the steps that every phase builds on. */
#ifndef PH_LOOP_LOOP_H
#define PH_LOOP_LOOP_H

#include "loop/mode.h"
#include "loop/poller.h"
#include "loop/timer_store.h"

/* Something that lives as long as the loop, such as the HTTP client. */
struct ph_attachment {
    struct ph_link link;
    void (*release)(struct ph_loop *loop, struct ph_attachment *attachment);
};

struct ph_timers {
    struct ph_timer_store store;
    uint64_t now;            /* the cached clock */
    uint64_t origin;         /* where the Node modes' milliseconds start; PH_NEVER until read */
    uint64_t lowest, wake;   /* node: the expiry that set the wake-up, and the wake-up */
    struct ph_timer *picked; /* about to run or running; NULL once it is stopped */
    uint64_t beat;           /* node: when the picked interval began; PH_NEVER if none is running */
    struct ph_task closer;   /* node10: stands for the loop timers that are closing */
};

/* Browser mode's queues. */
struct ph_sources {
    struct ph_link queues[PH_SOURCE_FRAME + 1];
    struct ph_link delayed;         /* delayed timers that are due */
    uint64_t frame_due, last_frame; /* ticks of the display */
    uint32_t order;
    uint8_t level;          /* of the running task */
    uint8_t delayed_streak; /* delayed timers run while an undelayed task waited */
    bool after_input;
    bool frame_in_line; /* the requested frame is due, and has its place among the tasks */
};

struct ph_loop {
    const struct ph_mode *mode;
    struct ph_observer *observer; /* may be NULL */
    /* While there is no observer, told only when handles and intervals start and stop. */
    struct ph_observer *handle_observer;
    struct ph_chooser *chooser; /* may be NULL */
    struct ph_clock *clock;
    const struct ph_world *world;
    struct ph_microtasks *microtasks;

    size_t alive;      /* active and referenced tasks */
    size_t immediates; /* the immediates among them */
    uint64_t iteration;
    uint64_t waited;         /* how long the real clock has waited in all */
    unsigned pending_phases; /* how many have begun */
    int error;
    bool running, stopped, may_sleep, draining;
    bool threw; /* set by a callback that ended in an exception */

    struct ph_link tick_queue, microtask_queue;
    struct ph_link pending_queue, immediate_queue, close_queue;
    struct ph_link idle_hooks, prepare_hooks, check_hooks;
    struct ph_link ready;   /* for the next poll phase */
    struct ph_link late;    /* for its end */
    struct ph_link serving; /* for this one */

    struct ph_timers timers;
    struct ph_sources sources;
    struct ph_poller poller;
    struct ph_pool *pool;
    struct ph_link attachments;

    struct ph_clock real_clock;
    struct ph_microtasks own_microtasks;
};

/* The attachment that has this release function, or NULL. */
struct ph_attachment *ph_loop_attachment(struct ph_loop *loop,
                                         void (*release)(struct ph_loop *, struct ph_attachment *));

/* bench/unobserved is built without the seam, to show what it costs. */
#ifdef PH_UNOBSERVED
#define PH_OBSERVED(loop) false
#else
#define PH_OBSERVED(loop) __builtin_expect((loop)->observer != NULL, 0)
#endif

#define PH_OBSERVE(loop, event, ...)                                                               \
    do {                                                                                           \
        if (PH_OBSERVED(loop))                                                                     \
            (loop)->observer->event((loop)->observer, __VA_ARGS__);                                \
    } while (0)

static inline unsigned ph_choose(struct ph_loop *loop, enum ph_choice choice, unsigned count)
{
    return loop->chooser && count > 1 ? loop->chooser->choose(loop->chooser, choice, count) : 0;
}

/* Changes a task's flags, and the loop's liveness with them. */
static inline void ph_task_set_flags(struct ph_loop *loop, struct ph_task *task, unsigned flags)
{
    const unsigned mask = PH_TASK_ACTIVE | PH_TASK_UNREF;
    size_t change =
        (size_t)((flags & mask) == PH_TASK_ACTIVE) - ((task->flags & mask) == PH_TASK_ACTIVE);
    task->flags = (uint8_t)flags;
    loop->alive += change;
    if (task->kind == PH_KIND_IMMEDIATE)
        loop->immediates += change;
}

/* Marks a task as waiting to run; `repeats` is 0 or PH_TASK_REPEATS. */
static inline void ph_task_activate(struct ph_loop *loop, struct ph_task *task, enum ph_kind kind,
                                    unsigned repeats)
{
    task->kind = (uint8_t)kind;
    ph_task_set_flags(loop, task, (task->flags & ~PH_TASK_REPEATS) | PH_TASK_ACTIVE | repeats);
    if (repeats && loop->handle_observer && !loop->observer)
        loop->handle_observer->enqueue(loop->handle_observer, task);
    PH_OBSERVE(loop, enqueue, task);
}

static inline void ph_task_deactivate(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_set_flags(loop, task, task->flags & ~PH_TASK_ACTIVE);
}

/* Links a task behind `before`, unless it is queued already. */
static inline void ph_task_queue(struct ph_loop *loop, struct ph_link *before, struct ph_task *task,
                                 enum ph_kind kind, unsigned repeats)
{
    if (ph_linked(&task->link))
        return;
    ph_link_after(before, &task->link);
    ph_task_activate(loop, task, kind, repeats);
}

/*
 * Every callback runs through here, with its task out of its queue.
 * Returns false if the callback threw.
 */
static inline bool ph_dispatch(struct ph_loop *loop, struct ph_task *task)
{
    if (!(task->flags & PH_TASK_REPEATS))
        ph_task_deactivate(loop, task);
    PH_OBSERVE(loop, begin, task);
    task->callback(loop, task->data);
    if (PH_OBSERVED(loop))
        loop->observer->end(loop->observer);
    bool threw = loop->threw;
    loop->threw = false;
    return !threw;
}

/*
 * From a callback that poll served: runs `task` once more, after the drain and
 * ahead of the rest (in browser mode, as a new task). For a source that hands
 * over one message or chunk at a time.
 */
static inline void ph_poll_again(struct ph_loop *loop, struct ph_task *task)
{
    if (ph_linked(&task->link))
        return;
    if (!(task->flags & PH_TASK_ACTIVE))
        ph_task_activate(loop, task, task->kind, 0);
    loop->mode->again(loop, task);
}

#endif
