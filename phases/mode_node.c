/* Node 24 and 26: a drain after every callback, and timers last in the iteration. */
#include <errno.h>

#include "phases/phases.h"

enum { PENDING_ROUNDS = 8, START_UP_CALLBACKS = 3 };

/* Appends the timer to its duration's list, counting from `start`. */
static int insert(struct ph_loop *loop, struct ph_timer *timer, uint64_t duration, uint64_t start)
{
    struct ph_timers *timers = &loop->timers;
    struct ph_timer_list *list = ph_timer_list_of(timer);
    if (!list || list->duration != duration)
        list = ph_timer_list_find(&timers->store, duration);
    if (!list) {
        if (!(list = ph_timer_list_new(&timers->store, duration, start + duration, true)))
            return -ENOMEM;
        if (!ph_not_after(&timers->store, timers->lowest, start + duration)) {
            timers->lowest = start + duration;
            timers->wake = timers->now + duration;
        }
    }
    ph_timer_unlist(timer);
    timer->deadline = start + duration;
    ph_timer_enlist(list, list->timers.prev, timer);
    return 0;
}

static void clear_timer(struct ph_loop *loop, struct ph_timer *timer)
{
    struct ph_timer_store *store = &loop->timers.store;
    struct ph_timer_list *list = ph_timer_list_of(timer);
    if (!list && timer == loop->timers.picked)
        list = ph_timer_list_find(store, timer->at.delay);
    ph_timer_unlist(timer);
    if (list && ph_list_empty(&list->timers) && ph_has_ref(&timer->task))
        ph_timer_list_delete(store, list);
}

static int arm_timer(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay)
{
    uint64_t duration = delay < PH_MS ? PH_MS : ph_whole_ms(delay);
    /* A new duration makes it a new timer; the same one is a refresh. */
    if (ph_task_active(&timer->task) && ph_timer_delay(timer) != duration)
        ph_timer_stop(loop, timer);
    return insert(loop, timer, duration, ph_timers_read_ms(loop));
}

/* Arms the running interval again: when it returns, or before anyone hears that it threw. */
static void rearm(struct ph_loop *loop)
{
    struct ph_timer *timer = loop->timers.picked;
    uint64_t start = loop->timers.beat;
    loop->timers.beat = PH_NEVER;
    if (start == PH_NEVER || !timer || !(timer->task.flags & PH_TASK_REPEATS))
        return;
    int error = insert(loop, timer, ph_timer_delay(timer), start);
    if (error)
        ph_timers_fail(loop, timer, error);
}

/* Runs the picked timer. Returns false if it threw. */
static bool fire(struct ph_loop *loop, struct ph_timer *timer)
{
    ph_timer_unlist(timer);
    if (timer->task.flags & PH_TASK_REPEATS)
        loop->timers.beat = ph_timers_read_ms(loop);
    bool returned = ph_dispatch(loop, &timer->task);
    rearm(loop);
    return returned;
}

/* Runs the list's timers that are due by `now`. Returns false if an exception cut it short. */
static bool run_list(struct ph_loop *loop, struct ph_timer_list *list, uint64_t now)
{
    struct ph_timers *timers = &loop->timers;
    timers->store.running = list;
    for (bool first = true; timers->store.running; first = false) {
        struct ph_timer *timer = ph_timer_list_first(list);
        if (!timer) {
            ph_timer_list_delete(&timers->store, list);
            break;
        }
        if (!ph_not_after(&timers->store, timer->deadline, now)) {
            ph_timer_list_expire_at(&timers->store, list, timer->deadline);
            break;
        }
        /* A long list is scattered over memory, so fetch ahead what the next turns will need. */
        if (timer->task.link.next != &list->timers) {
            const struct ph_task *next = ph_task_of(timer->task.link.next);
            __builtin_prefetch(next->data);
            __builtin_prefetch(next->link.next);
        }
        /* Picked before the drain, so a refresh from there does not hold it back. */
        timers->picked = timer;
        bool whole = (first || ph_drain(loop)) && (!timers->picked || fire(loop, timer));
        timers->picked = NULL;
        if (!whole)
            return false;
    }
    return true;
}

/* Returns false if an exception cut it short. */
static bool run_lists(struct ph_loop *loop, uint64_t now)
{
    struct ph_timer_store *store = &loop->timers.store;
    loop->timers.lowest = PH_NEVER;
    for (bool first = true; (store->running = ph_timer_store_due(store, now)); first = false) {
        if (!first && !ph_drain(loop))
            return false;
        if (store->running && !run_list(loop, store->running, now))
            return false;
    }
    return true;
}

static void timers_pass(struct ph_loop *loop)
{
    struct ph_timers *timers = &loop->timers;
    uint64_t now = ph_timers_read_ms(loop);
    if (!ph_not_after(&timers->store, timers->wake, now))
        return;
    while (!run_lists(loop, now))
        continue;
    timers->lowest = ph_timer_store_expiry(&timers->store);
    timers->wake = ph_not_after(&timers->store, timers->lowest, timers->now) ? timers->now + PH_MS
                                                                             : timers->lowest;
    ph_drain(loop);
}

static uint64_t next_due(struct ph_loop *loop)
{
    /* A wake-up left by a cleared timer would find nothing to do, so sleep through it. */
    const struct ph_timer_store *store = &loop->timers.store;
    uint64_t expiry = ph_timer_store_expiry(store), wake = loop->timers.wake;
    return ph_timers_absolute(loop, ph_not_after(store, wake, expiry) ? expiry : wake);
}

static void run_immediates(struct ph_loop *loop)
{
    struct ph_link batch;
    ph_list_init(&batch);
    ph_list_move(&batch, &loop->immediate_queue);
    for (struct ph_task *task; (task = ph_task_shift(&batch));) {
        if (ph_dispatch(loop, task))
            ph_drain(loop);
        else if (ph_list_empty(&batch))
            ph_list_move(&batch, &loop->immediate_queue);
    }
}

static void after_script(struct ph_loop *loop, bool returned)
{
    (void)returned;
    ph_drain(loop);
    ph_timers_pass_first_ms(loop);
}

/* Node's start-up leaves callbacks of its own here. Their drains matter after a tick has thrown. */
static void finish_start_up(struct ph_loop *loop)
{
    for (int i = 0; i < START_UP_CALLBACKS; i++)
        ph_drain(loop);
}

static void begin(struct ph_loop *loop)
{
    ph_phase_timers(loop, timers_pass);
}

static void iterate(struct ph_loop *loop)
{
    ph_phase_pending(loop);
    ph_phase_prepare(loop);
    ph_phase_poll(loop);
    for (int round = 0; round < PENDING_ROUNDS && !ph_list_empty(&loop->pending_queue); round++)
        ph_phase_pending(loop);
    if (loop->iteration == 1)
        finish_start_up(loop);
    ph_phase_check(loop, run_immediates);
    ph_phase_close(loop);
    ph_phase_timers(loop, timers_pass);
}

const struct ph_mode ph_mode_node = {
    .name = "node",
    .after_script = after_script,
    .begin = begin,
    .iterate = iterate,
    .next_due = next_due,
    .next_tick = ph_queue_tick,
    .immediate = ph_queue_immediate,
    .post = ph_queue_for_poll,
    .serve = ph_dispatch_and_drain,
    .again = ph_queue_first_in_poll,
    .timer_arm = arm_timer,
    .timer_clear = clear_timer,
    .threw = rearm,
};
