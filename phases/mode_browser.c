/* A browser: one task an iteration, chosen by priority, then a microtask checkpoint. */
#include <errno.h>

#include "phases/phases.h"

#define FRAME (PH_SECOND / 60)
#define FRAME_PATIENCE (100 * PH_MS) /* after this long without a frame, the display is at rest */
#define CLAMPED_DELAY (4 * PH_MS)

enum { LAST_UNCLAMPED_LEVEL = 5, DELAYED_IN_A_ROW = 3 };

/* ---- Queues ---- */

static void append(struct ph_sources *sources, struct ph_link *queue, struct ph_task *task)
{
    task->order = sources->order++;
    ph_list_append(queue, &task->link);
}

static bool waiting(const struct ph_sources *sources, enum ph_source source)
{
    return !ph_list_empty(&sources->queues[source]);
}

/* ---- Frames ---- */

/* A display at rest starts half a period from now, so that plain runs agree with each other. */
static void request_frame(struct ph_loop *loop)
{
    struct ph_sources *sources = &loop->sources;
    uint64_t now = ph_loop_now(loop), since = now - sources->last_frame;
    if (sources->last_frame && since < FRAME_PATIENCE)
        sources->frame_due = now - since % FRAME + FRAME;
    else
        sources->frame_due = now + (ph_choose(loop, PH_CHOICE_FRAME_LATE, 2) ? FRAME : FRAME / 2);
    sources->frame_in_line = false;
}

/* When the requested frame may run. After input it waits only for the last one's period to end. */
static uint64_t frame_time(const struct ph_sources *sources)
{
    if (!waiting(sources, PH_SOURCE_FRAME))
        return PH_NEVER;
    uint64_t earliest = sources->last_frame ? sources->last_frame + FRAME : 0;
    return sources->after_input ? earliest : sources->frame_due;
}

static void queue_due_frame(struct ph_loop *loop)
{
    struct ph_sources *sources = &loop->sources;
    if (!waiting(sources, PH_SOURCE_FRAME) || sources->frame_in_line ||
        ph_loop_now(loop) < sources->frame_due)
        return;
    ph_task_of(sources->queues[PH_SOURCE_FRAME].next)->order = sources->order++;
    sources->frame_in_line = true;
}

/* ---- Posting ---- */

static void post(struct ph_loop *loop, struct ph_task *task)
{
    struct ph_sources *sources = &loop->sources;
    struct ph_link *queue = &sources->queues[task->source];
    if (task->source == PH_SOURCE_FRAME && ph_list_empty(queue))
        request_frame(loop);
    append(sources, queue, task);
}

static void post_message(struct ph_loop *loop, struct ph_task *task)
{
    ph_post(loop, task, PH_SOURCE_MESSAGE);
}

/* ---- Timers ---- */

static uint64_t read_clock(struct ph_loop *loop)
{
    const struct ph_symbolic_clock *symbolic_clock = loop->timers.store.symbolic_clock;
    return symbolic_clock ? symbolic_clock->read() : ph_loop_now(loop);
}

/* Lists stay in deadline order, and a list's expiry is never after its first deadline. */
static int insert(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay, uint64_t deadline)
{
    struct ph_timer_store *store = &loop->timers.store;
    timer->deadline = deadline;
    if (!delay) {
        timer->at.delay = 0;
        post(loop, &timer->task);
        return 0;
    }
    struct ph_timer_list *list = ph_timer_list_find(store, delay);
    if (!list && !(list = ph_timer_list_new(store, delay, deadline, true)))
        return -ENOMEM;
    struct ph_link *before = list->timers.prev;
    while (before != &list->timers && !ph_not_after(store, ph_timer_of(before)->deadline, deadline))
        before = before->prev;
    if (!ph_not_after(store, store->heap[list->slot].expiry, deadline))
        ph_timer_list_expire_at(store, list, deadline);
    ph_timer_enlist(list, before, timer);
    return 0;
}

static void clear_timer(struct ph_loop *loop, struct ph_timer *timer)
{
    struct ph_timer_list *list = ph_timer_list_of(timer);
    ph_timer_unlist(timer);
    if (list && ph_list_empty(&list->timers))
        ph_timer_list_delete(&loop->timers.store, list);
    else if (ph_linked(&timer->task.link))
        ph_unlink(&timer->task.link);
}

/* Puts the timer one level below the running task, and returns the delay allowed there. */
static uint64_t nest(const struct ph_sources *sources, struct ph_timer *timer, uint64_t delay)
{
    bool clamped = sources->level > LAST_UNCLAMPED_LEVEL;
    timer->task.level = clamped ? sources->level : sources->level + 1;
    return clamped && delay < CLAMPED_DELAY ? CLAMPED_DELAY : delay;
}

static int arm_timer(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay)
{
    clear_timer(loop, timer);
    delay = nest(&loop->sources, timer, delay);
    return insert(loop, timer, delay, delay ? read_clock(loop) + delay : 0);
}

/* An interval keeps to its grid, and is armed again before its callback. */
static void arm_next_beat(struct ph_loop *loop, struct ph_timer *timer)
{
    uint64_t period = nest(&loop->sources, timer, timer->at.delay);
    const struct ph_timer_store *store = &loop->timers.store;
    uint64_t now = read_clock(loop);
    uint64_t beat = (period == timer->at.delay ? timer->deadline : now) + period;
    if (period && ph_not_after(store, beat, now))
        beat += ((ph_earliest(store, now) - ph_earliest(store, beat)) / period + 1) * period;
    int error = insert(loop, timer, period, beat);
    if (error)
        ph_timers_fail(loop, timer, error);
}

/* Queues the delayed timers that are due, in deadline order. */
static void queue_due_timers(struct ph_loop *loop)
{
    struct ph_timer_store *store = &loop->timers.store;
    uint64_t now = read_clock(loop);
    for (struct ph_timer_list *list; (list = ph_timer_store_due(store, now));) {
        struct ph_timer *timer = ph_timer_list_first(list);
        if (timer->deadline == ph_timer_store_expiry(store)) {
            ph_timer_unlist(timer);
            if (timer->task.source == PH_SOURCE_TIMER)
                append(&loop->sources, &loop->sources.delayed, &timer->task);
            else
                post(loop, &timer->task);
            timer = ph_timer_list_first(list);
        }
        if (timer)
            ph_timer_list_expire_at(store, list, timer->deadline);
        else
            ph_timer_list_delete(store, list);
    }
}

/* ---- Choosing the next task ---- */

/* Whichever queue has the older first task; NULL stands for an empty one. */
static struct ph_link *older(struct ph_link *a, struct ph_link *b)
{
    if (ph_list_empty(b))
        return a;
    return a && (int32_t)(ph_task_of(a->next)->order - ph_task_of(b->next)->order) < 0 ? a : b;
}

static struct ph_link *pick_normal(struct ph_loop *loop)
{
    struct ph_sources *sources = &loop->sources;
    struct ph_link *undelayed = NULL;
    for (int source = PH_SOURCE_TIMER; source <= PH_SOURCE_VISIBLE; source++)
        undelayed = older(undelayed, &sources->queues[source]);
    struct ph_link *queue = older(undelayed, &sources->delayed);
    if (undelayed && queue != undelayed &&
        (sources->delayed_streak < DELAYED_IN_A_ROW || ph_choose(loop, PH_CHOICE_TIMER_TURN, 2))) {
        sources->delayed_streak += sources->delayed_streak < DELAYED_IN_A_ROW;
        return queue;
    }
    sources->delayed_streak = 0;
    return undelayed ? undelayed : queue;
}

/* The queue of the best task that is neither input nor a frame, or NULL. */
static struct ph_link *pick_task(struct ph_loop *loop)
{
    struct ph_sources *sources = &loop->sources;
    if (waiting(sources, PH_SOURCE_BLOCKING))
        return &sources->queues[PH_SOURCE_BLOCKING];
    struct ph_link *queue = pick_normal(loop);
    for (int source = PH_SOURCE_BACKGROUND; !queue && source <= PH_SOURCE_IDLE; source++)
        queue = older(NULL, &sources->queues[source]);
    return queue;
}

/* A frame that is due takes its turn as a normal task, so slow frames starve nothing. */
static bool frame_goes_before(struct ph_loop *loop, struct ph_link *queue, uint64_t now)
{
    struct ph_sources *sources = &loop->sources;
    if (!queue)
        return sources->frame_in_line;
    if (now >= sources->frame_due + FRAME_PATIENCE)
        return true;
    struct ph_link *frames = &sources->queues[PH_SOURCE_FRAME];
    enum ph_source rival = ph_task_of(queue->next)->source;
    bool first = sources->frame_in_line && rival != PH_SOURCE_BLOCKING &&
                 (rival >= PH_SOURCE_BACKGROUND || older(frames, queue) == frames);
    bool allowed =
        sources->frame_in_line || !sources->last_frame || now >= sources->last_frame + FRAME;
    return allowed && first != (ph_choose(loop, PH_CHOICE_FRAME_TURN, 2) != 0);
}

static struct ph_link *pick(struct ph_loop *loop)
{
    struct ph_sources *sources = &loop->sources;
    if (waiting(sources, PH_SOURCE_INPUT))
        return &sources->queues[PH_SOURCE_INPUT];
    if (!waiting(sources, PH_SOURCE_FRAME))
        return pick_task(loop);

    uint64_t now = ph_loop_now(loop);
    uint8_t streak = sources->delayed_streak;
    struct ph_link *queue = sources->after_input ? NULL : pick_task(loop);
    if (sources->after_input ? now < frame_time(sources) : !frame_goes_before(loop, queue, now))
        return queue;
    sources->delayed_streak = streak;
    sources->last_frame = now < sources->frame_due ? now : now - (now - sources->frame_due) % FRAME;
    return &sources->queues[PH_SOURCE_FRAME];
}

static uint64_t next_due(struct ph_loop *loop)
{
    const struct ph_sources *sources = &loop->sources;
    uint64_t frame = frame_time(sources);
    if (frame != PH_NEVER && sources->after_input && !waiting(sources, PH_SOURCE_INPUT))
        return frame;
    for (int source = 0; source <= PH_SOURCE_IDLE; source++)
        if (waiting(sources, source))
            return 0;
    uint64_t timer =
        ph_list_empty(&sources->delayed) ? ph_timer_store_expiry(&loop->timers.store) : 0;
    return frame < ph_earliest(&loop->timers.store, timer) ? frame : timer;
}

/* A click that waits for the page to settle is an unreferenced input timer. It may come sooner. */
static void offer_early_click(struct ph_loop *loop)
{
    const struct ph_timer_store *store = &loop->timers.store;
    for (uint32_t slot = 0; slot < store->count; slot++) {
        struct ph_link *timers = &store->heap[slot].list->timers;
        for (struct ph_link *at = timers->next; at != timers; at = at->next) {
            struct ph_task *task = ph_task_of(at);
            if (task->source != PH_SOURCE_INPUT || ph_has_ref(task))
                continue;
            if (ph_choose(loop, PH_CHOICE_EARLY_CLICK, 2)) {
                clear_timer(loop, ph_timer_of(at));
                post(loop, task);
            }
            return;
        }
    }
}

static void run_one_task(struct ph_loop *loop)
{
    struct ph_sources *sources = &loop->sources;
    ph_phase_enter(loop, PH_PHASE_TASK);
    if (loop->chooser)
        offer_early_click(loop);
    struct ph_link *queue = pick(loop);
    if (!queue)
        return;
    struct ph_task *task = ph_task_shift(queue);
    sources->after_input = task->source == PH_SOURCE_INPUT;
    sources->level = task->level;
    if (task->kind == PH_KIND_TIMER && task->flags & PH_TASK_REPEATS)
        arm_next_beat(loop, PH_CONTAINER(task, struct ph_timer, task));
    ph_dispatch(loop, task);
    ph_drain(loop);
    sources->level = 0;
}

static void after_script(struct ph_loop *loop, bool returned)
{
    (void)returned;
    ph_drain(loop);
}

static void iterate(struct ph_loop *loop)
{
    ph_phase_pending(loop);
    ph_phase_prepare(loop);
    ph_phase_poll(loop);
    queue_due_frame(loop);
    ph_phase_timers(loop, queue_due_timers);
    run_one_task(loop);
    ph_phase_check(loop, NULL); /* immediates are messages, so only hooks run */
    ph_phase_close(loop);
}

const struct ph_mode ph_mode_browser = {
    .name = "browser",
    .after_script = after_script,
    .iterate = iterate,
    .next_due = next_due,
    .next_tick = ph_microtask,
    .immediate = post_message,
    .post = post,
    .serve = post,
    .again = post,
    .has_task_sources = true,
    .timer_arm = arm_timer,
    .timer_clear = clear_timer,
};
