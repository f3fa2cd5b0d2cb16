/* Node 10: timers first, and one drain for a whole timer list or batch of immediates. */
#include <errno.h>

#include "phases/phases.h"

/* Each list is a loop timer, and closing that keeps the loop turning until its close phase. */
static void close_handle(struct ph_loop *loop)
{
    ph_task_set_flags(loop, &loop->timers.closer, PH_TASK_ACTIVE);
}

static void close_list(struct ph_loop *loop, struct ph_timer_list *list)
{
    ph_timer_list_delete(&loop->timers.store, list);
    close_handle(loop);
}

/* The list that the timer is in, or else the one that it would join. May be NULL. */
static struct ph_timer_list *home_of(struct ph_loop *loop, const struct ph_timer *timer)
{
    struct ph_timer_list *list = ph_timer_list_of(timer);
    return list || timer->task.flags & PH_TIMER_ALONE
               ? list
               : ph_timer_list_find(&loop->timers.store, timer->at.delay);
}

/* Arms the timer as a list of one, which expires in the millisecond of `due`. */
static int insert_alone(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay, uint64_t due)
{
    struct ph_timer_store *store = &loop->timers.store;
    struct ph_timer_list *former = home_of(loop, timer);
    struct ph_timer_list *list = ph_timer_list_new(store, delay, ph_whole_ms(due), false);
    if (!list)
        return -ENOMEM;
    ph_timer_unlist(timer);
    if (former && ph_list_empty(&former->timers))
        ph_timer_list_delete(store, former);
    timer->task.flags |= PH_TIMER_ALONE;
    ph_timer_enlist(list, &list->timers, timer);
    return 0;
}

/* Appends the timer to the list of its uncut delay. */
static int insert(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay, uint64_t deadline)
{
    struct ph_timer_store *store = &loop->timers.store;
    struct ph_timer_list *list = ph_timer_list_find(store, delay);
    if (!list &&
        !(list = ph_timer_list_new(store, delay, loop->timers.now + ph_whole_ms(delay), true)))
        return -ENOMEM;
    ph_timer_unlist(timer);
    timer->deadline = deadline;
    ph_timer_enlist(list, list->timers.prev, timer);
    return 0;
}

static void clear_timer(struct ph_loop *loop, struct ph_timer *timer)
{
    struct ph_timer_list *list = home_of(loop, timer);
    ph_timer_unlist(timer);
    if (list && ph_list_empty(&list->timers))
        close_list(loop, list);
    else if (timer->task.flags & PH_TIMER_ALONE && ph_task_active(&timer->task))
        close_handle(loop);
}

static int arm_timer(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay)
{
    if (delay < PH_MS)
        delay = PH_MS;
    if (ph_task_active(&timer->task) && ph_timer_delay(timer) != delay)
        ph_timer_stop(loop, timer);
    if (!(timer->task.flags & PH_TIMER_ALONE))
        return insert(loop, timer, delay, ph_timers_read_ms(loop) + delay);
    /* A refresh of a timer with its own handle counts from the cached clock. */
    if (!ph_task_active(&timer->task))
        ph_timers_read_ms(loop);
    return insert_alone(loop, timer, delay, loop->timers.now + delay);
}

static void unref_timer(struct ph_loop *loop, struct ph_timer *timer)
{
    if (!ph_task_active(&timer->task) || timer->task.flags & PH_TIMER_ALONE)
        return;
    uint64_t now = ph_timers_read_ms(loop);
    /* Without memory for a list of its own it keeps its place, and is unreferenced all the same. */
    insert_alone(loop, timer, ph_timer_delay(timer),
                 ph_not_after(&loop->timers.store, timer->deadline, now) ? now : timer->deadline);
}

static int rearm(struct ph_loop *loop, struct ph_timer *timer, uint64_t start)
{
    uint64_t period = ph_timer_delay(timer);
    if (timer->task.flags & PH_TIMER_ALONE)
        return insert_alone(loop, timer, period, loop->timers.now + period);
    uint64_t now = ph_timers_read_ms(loop);
    bool outlasted = ph_not_after(&loop->timers.store, start + period, now);
    return insert(loop, timer, period, outlasted ? now + PH_MS : start + period);
}

/* Runs an unlisted timer. Returns false if it threw. An interval that throws is not armed again. */
static bool fire(struct ph_loop *loop, struct ph_timer *timer)
{
    bool repeats = timer->task.flags & PH_TASK_REPEATS;
    uint64_t start = repeats && !(timer->task.flags & PH_TIMER_ALONE) ? ph_timers_read_ms(loop) : 0;
    loop->timers.picked = timer;
    bool returned = ph_dispatch(loop, &timer->task);
    if (repeats && loop->timers.picked && timer->task.flags & PH_TASK_REPEATS) {
        int error = returned ? rearm(loop, timer, start) : 0;
        if (error)
            ph_timers_fail(loop, timer, error);
        else if (!ph_timer_list_of(timer))
            ph_cancel(loop, &timer->task);
    }
    loop->timers.picked = NULL;
    return returned;
}

static void run_alone(struct ph_loop *loop, struct ph_timer_list *list)
{
    struct ph_timer *timer = ph_timer_list_first(list);
    ph_timers_read_ms(loop);
    ph_timer_unlist(timer);
    if (timer->task.flags & PH_TASK_REPEATS)
        ph_timer_list_delete(&loop->timers.store, list);
    else
        close_list(loop, list);
    if (fire(loop, timer))
        ph_drain(loop);
}

/* Runs the running list's timers that are due by `now`. Returns false if one threw. */
static bool run_due(struct ph_loop *loop, uint64_t now)
{
    struct ph_timer_store *store = &loop->timers.store;
    for (struct ph_timer_list *list; (list = store->running);) {
        struct ph_timer *timer = ph_timer_list_first(list);
        if (!timer) {
            close_list(loop, list);
        } else if (!ph_not_after(store, timer->deadline, now)) {
            now = ph_timers_read_ms(loop);
            bool overdue = ph_not_after(store, timer->deadline, now);
            ph_timer_list_expire_at(store, list,
                                    overdue ? now + PH_MS : ph_whole_ms(timer->deadline));
            break;
        } else {
            ph_timer_unlist(timer);
            if (!fire(loop, timer))
                return false;
        }
    }
    return true;
}

/* After an exception, even one in the drain, the list is entered again with a new `now`. */
static void run_list(struct ph_loop *loop, struct ph_timer_list *list)
{
    loop->timers.store.running = list;
    while (!(run_due(loop, ph_timers_read_ms(loop)) && ph_drain(loop)))
        continue;
}

/* Every reading of the clock lets newly due lists into the same phase. */
static void timers_pass(struct ph_loop *loop)
{
    ph_timers_read_ms(loop);
    for (struct ph_timer_list *list;
         (list = ph_timer_store_due(&loop->timers.store, loop->timers.now));) {
        if (list->shared)
            run_list(loop, list);
        else
            run_alone(loop, list);
    }
}

static uint64_t next_due(struct ph_loop *loop)
{
    if (ph_task_active(&loop->timers.closer))
        return 0;
    return ph_timers_absolute(loop, ph_timer_store_expiry(&loop->timers.store));
}

static void run_immediates(struct ph_loop *loop)
{
    struct ph_link batch;
    ph_list_init(&batch);
    ph_list_move(&batch, &loop->immediate_queue);
    bool resumed = false;
    for (struct ph_task *task; (task = ph_task_shift(&batch));) {
        if (ph_dispatch(loop, task))
            continue;
        if (!ph_list_empty(&batch))
            resumed = true;
        else if (resumed) /* its last one threw too, so those queued since are a further batch */
            ph_list_move(&batch, &loop->immediate_queue);
        else
            return;
    }
    ph_drain(loop);
}

static void after_script(struct ph_loop *loop, bool returned)
{
    if (returned)
        ph_drain(loop);
    ph_timers_pass_first_ms(loop);
}

static void iterate(struct ph_loop *loop)
{
    ph_phase_timers(loop, timers_pass);
    ph_phase_pending(loop);
    ph_phase_prepare(loop);
    ph_phase_poll(loop);
    ph_phase_check(loop, run_immediates);
    ph_task_deactivate(loop, &loop->timers.closer);
    ph_phase_close(loop);
}

const struct ph_mode ph_mode_node10 = {
    .name = "node10",
    .after_script = after_script,
    .iterate = iterate,
    .next_due = next_due,
    .next_tick = ph_queue_tick,
    .immediate = ph_queue_immediate,
    .post = ph_queue_for_poll,
    .serve = ph_dispatch_and_drain,
    .again = ph_queue_first_in_poll,
    .old_sockets = true,
    .timer_arm = arm_timer,
    .timer_clear = clear_timer,
    .timer_unref = unref_timer,
};
