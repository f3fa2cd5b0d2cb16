#include "inspect/simulation/timer_order.h"

#include "inspect/simulation/choices.h"
#include "inspect/simulation/io_events.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/threads.h"

enum { MAX_TENTATIVE = 256, MAX_LISTS_SEARCHED = 64, MAX_RIVALS_SEARCHED = 1024 };

/* ---- Choices that may turn out not to matter ---- */

/*
 * Whether a timer is due in this pass or the next makes no difference if nothing
 * else could come between. That is known only later, so the choice stays
 * tentative until the timer runs, or the loop goes to sleep.
 */
static struct tentative_choice {
    uint64_t deadline;
    uint64_t other_tasks;
    uint32_t choice;
    bool due;
} tentatives[MAX_TENTATIVE];
static unsigned tentative_count;
static uint64_t other_tasks; /* tasks other than delayed timers, ticks and microtasks */

bool ph_loop_has_no_tasks(const struct ph_loop *loop)
{
    const struct ph_link *closing = &loop->close_queue;
    bool only_timers_close =
        closing->next == &loop->timers.closer.link && closing->prev == closing->next;
    for (size_t source = 0; source < PH_COUNT(loop->sources.queues); source++)
        if (!ph_list_empty(&loop->sources.queues[source]))
            return false;
    return ph_list_empty(&loop->immediate_queue) && ph_list_empty(&loop->pending_queue) &&
           (ph_list_empty(closing) || only_timers_close) && ph_list_empty(&loop->ready) &&
           !loop->poller.woken;
}

bool ph_loop_is_quiet(const struct ph_loop *loop)
{
    return ph_loop_has_no_tasks(loop) && ph_list_empty(&loop->tick_queue) &&
           !ph_engine_has_jobs(ph_tracker_of(loop)->js->engine);
}

static struct ph_timer_list *list_with(const struct ph_timer_store *store, uint64_t deadline)
{
    for (uint32_t slot = 0; slot < store->count && slot < MAX_LISTS_SEARCHED; slot++) {
        struct ph_timer_list *list = store->heap[slot].list;
        const struct ph_timer *first = ph_timer_list_first(list);
        if (store->heap[slot].expiry == deadline || (first && first->deadline == deadline))
            return list;
    }
    return NULL;
}

/* In the Node modes, where a pass ends decides which of two lists goes next. */
static bool has_rival(const struct ph_loop *loop, const struct ph_timer_list *list, uint64_t last)
{
    const struct ph_timer_store *store = &loop->timers.store;
    if (loop->mode->has_task_sources)
        return false;
    if (store->count > MAX_RIVALS_SEARCHED)
        return true;
    if (list && !ph_list_empty(&list->timers))
        last = ph_timer_of(list->timers.prev)->deadline;
    for (uint32_t slot = 0; slot < store->count; slot++)
        if (store->heap[slot].list != list && !ph_list_empty(&store->heap[slot].list->timers) &&
            ph_time_can_precede(store->heap[slot].expiry,
                                last + ph_current_run->schedule.jitter * PH_MS))
            return true;
    return false;
}

/* "Not yet due" also pins the starts of the timers set since, so their order must not be open. */
static bool is_sole_timer(const struct ph_timer_store *store, bool rival)
{
    bool sole = !rival && store->count <= 2;
    for (uint32_t slot = 0; sole && slot < store->count; slot++)
        sole = store->heap[slot].list->timers.next == store->heap[slot].list->timers.prev;
    return sole;
}

static void note_tentative(const struct ph_loop *loop, uint64_t deadline, bool due)
{
    bool rival = has_rival(loop, list_with(&loop->timers.store, deadline), deadline);
    bool harmless =
        due ? !rival && !ph_io_is_pending() && !loop->poller.watching && ph_loop_has_no_tasks(loop)
            : is_sole_timer(&loop->timers.store, rival);
    if (harmless && ph_threads_only_one() && tentative_count < MAX_TENTATIVE &&
        !(ph_current_run->gaps & PH_GAP_CHOICES))
        tentatives[tentative_count++] =
            (struct tentative_choice){deadline, other_tasks, ph_choices_last(), due};
}

void ph_timer_order_enqueued(const struct ph_task *task)
{
    bool delayed =
        task->kind == PH_KIND_TIMER && ph_timer_delay(PH_CONTAINER(task, struct ph_timer, task));
    other_tasks += !delayed && task->kind != PH_KIND_TICK && task->kind != PH_KIND_MICROTASK &&
                   task != &ph_current_thread->loop->timers.closer;
}

void ph_timer_order_begun(const struct ph_task *task)
{
    const struct ph_loop *loop = ph_current_thread->loop;
    if (task == &loop->timers.closer)
        return;
    uint64_t deadline = task->kind == PH_KIND_TIMER
                            ? PH_CONTAINER(task, struct ph_timer, task)->deadline
                            : PH_NEVER;
    for (unsigned i = tentative_count; i--;) {
        const struct tentative_choice *each = &tentatives[i];
        if (each->due && each->other_tasks == other_tasks && each->deadline != deadline)
            continue;
        if (each->due && each->other_tasks == other_tasks && ph_loop_is_quiet(loop) &&
            !has_rival(loop, loop->timers.store.running, deadline))
            ph_choices_retract(each->choice);
        tentatives[i] = tentatives[--tentative_count];
    }
}

void ph_timer_order_polling(bool sleeps)
{
    for (unsigned i = tentative_count; sleeps && i--;)
        if (!tentatives[i].due && ph_loop_is_quiet(ph_current_thread->loop))
            ph_choices_retract(tentatives[i].choice);
    tentative_count = sleeps ? 0 : tentative_count;
}

void ph_timer_order_keep(void (*keep)(uint64_t time))
{
    for (unsigned i = 0; i < tentative_count; i++)
        keep(tentatives[i].deadline);
}

/* ---- Comparing ---- */

const struct ph_task *ph_next_timer(const struct ph_loop *loop)
{
    const struct ph_timer_store *store = &loop->timers.store;
    const struct ph_timer *timer = store->count ? ph_timer_list_first(store->heap[0].list) : NULL;
    return timer ? &timer->task : NULL;
}

/* One that is being set is not in the store yet, which may be in the middle of a change. */
static struct ph_description describe_later_timer(const struct ph_loop *loop, uint64_t deadline,
                                                  const struct ph_task *earlier)
{
    const struct ph_pending_task *each =
        loop->handle_observer ? ph_tracker_of(loop)->pending_tasks : NULL;
    for (; each; each = each->hh.next)
        if (each->task != earlier && each->task->kind == PH_KIND_TIMER &&
            PH_CONTAINER(each->task, struct ph_timer, task)->deadline == deadline)
            return ph_describe_task(loop, each->task);
    struct ph_origin origin = ph_origin_here();
    return ph_describe(origin, "%s timer", origin.site ? "the" : "a");
}

static void explain(const struct ph_loop *loop, uint64_t deadline, uint64_t other, bool is_pass,
                    bool answer)
{
    struct ph_timer_list *list = list_with(&loop->timers.store, deadline);
    const struct ph_timer *timer = list ? ph_timer_list_first(list) : NULL;
    const struct ph_task *task = timer ? &timer->task : ph_next_timer(loop);
    struct ph_description description = ph_describe_task(loop, task);
    if (is_pass)
        ph_explain_choice("%s was %s when the loop looked at its timers", description.text,
                          answer ? "already due" : "not yet due");
    else
        ph_explain_choice("time passed before %s was set, so that it changed places with %s",
                          describe_later_timer(loop, other, task).text, description.text);
}

static bool not_after(uint64_t a, uint64_t b)
{
    if (a == PH_NEVER || b == PH_NEVER)
        return b == PH_NEVER;
    bool yes = ph_time_can_precede(a, b), no = ph_time_can_precede(b + 1, a);
    if (!yes || !no)
        return yes;

    bool is_pass = ph_time_is_reading(b);
    bool answer = ph_time_earliest(a) <= ph_time_earliest(b);
    bool departs = ph_decide(2, NULL);
    ph_steps_note_choice(PH_KIND_OF_TIME);
    if (departs) {
        answer = !answer;
        if (ph_current_run->explains)
            explain(ph_current_thread->loop, a, b, is_pass, answer);
    } else if (is_pass) {
        note_tentative(ph_current_thread->loop, a, answer);
    }
    if (answer)
        ph_time_require_order(a, b);
    else
        ph_time_require_order(b + 1, a);
    return answer;
}

const struct ph_symbolic_clock ph_simulated_clock = {ph_time_read, not_after, ph_time_earliest};
