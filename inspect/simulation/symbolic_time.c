#include "inspect/simulation/symbolic_time.h"

#include <sys/param.h>

#include "inspect/simulation/bounds.h"
#include "inspect/simulation/choices.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/threads.h"

/* An instant is its unknown's number times this, plus an offset. It is a whole number of ms. */
#define SPAN ((UINT64_C(1) << 36) * PH_MS)

enum {
    FEW_UNKNOWNS = 12,
    MAX_TENTATIVE = 256,
    MAX_LISTS_SEARCHED = 64,
    MAX_RIVALS_SEARCHED = 1024,
    ROOTS_A_POLL = 256
};

static struct ph_bounds bounds;
static uint64_t now;
static uint64_t fraction; /* of a millisecond */

static unsigned unknown_of(uint64_t time)
{
    return (unsigned)(time / SPAN);
}

/* `a` is no later than `b` just when their unknowns differ by at most this. */
static int64_t limit_of(uint64_t a, uint64_t b)
{
    int64_t gap = (int64_t)(b % SPAN) - (int64_t)(a % SPAN), ms = (int64_t)PH_MS;
    return gap / ms - (gap % ms < 0);
}

static uint64_t earliest(uint64_t time)
{
    if (time == PH_NEVER)
        return PH_NEVER;
    return (uint64_t)ph_bounds_earliest(&bounds, unknown_of(time)) * PH_MS + time % SPAN;
}

bool ph_time_can_precede(uint64_t a, uint64_t b)
{
    if (a == PH_NEVER || b == PH_NEVER)
        return b == PH_NEVER;
    return ph_bounds_allows(&bounds, unknown_of(a), unknown_of(b), limit_of(a, b));
}

void ph_time_require_order(uint64_t a, uint64_t b)
{
    if (b != PH_NEVER && ph_time_can_precede(a, b))
        ph_bounds_require(&bounds, unknown_of(a), unknown_of(b), limit_of(a, b));
}

/* ---- Now ---- */

uint64_t ph_time_now(void)
{
    return now;
}

uint64_t ph_time_peek(void)
{
    static uint64_t last;
    return last = MAX(last, earliest(now) + fraction);
}

bool ph_time_tick(void)
{
    if ((fraction += PH_VIRTUAL_STEP) < PH_MS)
        return false;
    fraction = 0;
    now += PH_MS;
    return true;
}

void ph_time_elapse(uint64_t max)
{
    if (max < PH_MS)
        return;
    int64_t offset = (int64_t)(now % SPAN / PH_MS);
    unsigned added =
        ph_bounds_add(&bounds, unknown_of(now), offset, offset + (int64_t)(max / PH_MS));
    if (added)
        now = added * SPAN;
    else
        ph_current_run->gaps |= PH_GAP_CLOCK;
}

void ph_time_advance_to(uint64_t time)
{
    time = (time + PH_MS - 1) / PH_MS * PH_MS;
    if (!ph_time_can_precede(now + 1, time))
        return;
    ph_time_require_order(now, time);
    now = time;
    fraction = 0;
}

static uint64_t read_clock(void)
{
    ph_time_tick();
    if (ph_current_run)
        ph_time_elapse(ph_current_run->schedule.jitter * PH_MS);
    return now;
}

static bool wanted[PH_BOUNDS_SIZE];
static size_t debt; /* the roots that collections have looked at, and polls have yet to pay for */

static void keep(uint64_t time)
{
    debt++;
    if (time != PH_NEVER)
        wanted[unknown_of(time)] = true;
}

static void keep_deadlines(const struct ph_link *queue)
{
    for (struct ph_link *at = queue->next; at != queue; at = at->next)
        keep(ph_timer_of(at)->deadline);
}

static void keep_loop(const struct ph_loop *loop)
{
    const struct ph_timers *timers = &loop->timers;
    keep(timers->now);
    keep(timers->lowest);
    keep(timers->wake);
    keep_deadlines(&loop->sources.delayed);
    for (uint32_t slot = 0; slot < timers->store.count; slot++) {
        keep(timers->store.heap[slot].expiry);
        keep_deadlines(&timers->store.heap[slot].list->timers);
    }
}

/* ---- Choices that may turn out not to matter ---- */

/*
 * Whether a timer is due in this pass or the next makes no difference if nothing
 * else could come between. That is known only later, so the choice stays in
 * doubt until the timer runs, or the loop goes to sleep.
 */
static struct tentative {
    uint64_t deadline;
    uint64_t other_tasks;
    uint32_t choice;
    bool due;
} tentatives[MAX_TENTATIVE];
static unsigned tentative_count;
static uint64_t other_tasks; /* tasks other than delayed timers, ticks and microtasks */

static bool has_no_tasks(const struct ph_loop *loop)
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
    return has_no_tasks(loop) && ph_list_empty(&loop->tick_queue) &&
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

static void tentative(const struct ph_loop *loop, uint64_t deadline, bool due)
{
    bool rival = has_rival(loop, list_with(&loop->timers.store, deadline), deadline);
    bool harmless =
        due ? !rival && !ph_io_is_pending() && !loop->poller.watching && has_no_tasks(loop)
            : is_sole_timer(&loop->timers.store, rival);
    if (harmless && ph_threads_only_one() && tentative_count < MAX_TENTATIVE &&
        !(ph_current_run->gaps & PH_GAP_CHOICES))
        tentatives[tentative_count++] =
            (struct tentative){deadline, other_tasks, ph_choices_last(), due};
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
        const struct tentative *each = &tentatives[i];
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

void ph_time_collect(void (*roots)(void (*keep)(uint64_t time)))
{
    static unsigned survivors;
    debt -= MIN(debt, ROOTS_A_POLL);
    if (debt || bounds.count < MIN(survivors + FEW_UNKNOWNS, PH_BOUNDS_SIZE - 1) ||
        bounds.count == survivors)
        return;
    memset(wanted, 0, sizeof(wanted));
    keep(now);
    roots(keep);
    for (unsigned i = 0; i < tentative_count; i++)
        keep(tentatives[i].deadline);
    PH_EACH_THREAD (thread)
        if (thread->loop)
            keep_loop(thread->loop);
    ph_bounds_keep(&bounds, wanted);
    survivors = bounds.count == PH_BOUNDS_SIZE - 1 ? 0 : bounds.count;
}

/* ---- Comparing ---- */

const struct ph_task *ph_next_timer(const struct ph_loop *loop)
{
    const struct ph_timer_store *store = &loop->timers.store;
    const struct ph_timer *timer = store->count ? ph_timer_list_first(store->heap[0].list) : NULL;
    return timer ? &timer->task : NULL;
}

static void explain(const struct ph_loop *loop, uint64_t deadline, bool is_pass, bool answer)
{
    struct ph_timer_list *list = list_with(&loop->timers.store, deadline);
    const struct ph_timer *timer = list ? ph_timer_list_first(list) : NULL;
    struct ph_description description =
        ph_describe_task(loop, timer ? &timer->task : ph_next_timer(loop));
    if (is_pass)
        ph_explain_choice("%s was %s when the loop looked at its timers", description.text,
                          answer ? "already due" : "not yet due");
    else
        ph_explain_choice("time passed before a timer was set, so that it changed places with %s",
                          description.text);
}

static bool not_after(uint64_t a, uint64_t b)
{
    if (a == PH_NEVER || b == PH_NEVER)
        return b == PH_NEVER;
    bool yes = ph_time_can_precede(a, b), no = ph_time_can_precede(b + 1, a);
    if (!yes || !no)
        return yes;

    bool is_pass = b % SPAN == 0; /* a bare reading, not a deadline */
    bool answer = earliest(a) <= earliest(b);
    if (ph_decide(2, NULL)) {
        answer = !answer;
        if (ph_current_run->explains)
            explain(ph_current_thread->loop, a, is_pass, answer);
    } else if (is_pass) {
        tentative(ph_current_thread->loop, a, answer);
    }
    if (answer)
        ph_time_require_order(a, b);
    else
        ph_time_require_order(b + 1, a);
    return answer;
}

const struct ph_symbolic_clock ph_simulated_clock = {read_clock, not_after, earliest};
