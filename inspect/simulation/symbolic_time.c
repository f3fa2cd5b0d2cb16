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
    MOST_DOUBTS = 256,
    MOST_LISTS_SEARCHED = 64,
    MOST_RIVALS_SEARCHED = 1024,
    ROOTS_A_POLL = 256
};

static struct ph_bounds bounds;
static uint64_t now;
static uint64_t fraction; /* of a millisecond */

static unsigned unknown_of(uint64_t instant)
{
    return (unsigned)(instant / SPAN);
}

/* `a` is no later than `b` just when their unknowns differ by at most this. */
static int64_t limit_of(uint64_t a, uint64_t b)
{
    int64_t gap = (int64_t)(b % SPAN) - (int64_t)(a % SPAN), ms = (int64_t)PH_MS;
    return gap / ms - (gap % ms < 0);
}

static uint64_t earliest(uint64_t instant)
{
    if (instant == PH_NEVER)
        return PH_NEVER;
    return (uint64_t)ph_bounds_earliest(&bounds, unknown_of(instant)) * PH_MS + instant % SPAN;
}

bool ph_instants_possible(uint64_t a, uint64_t b)
{
    if (a == PH_NEVER || b == PH_NEVER)
        return b == PH_NEVER;
    return ph_bounds_allows(&bounds, unknown_of(a), unknown_of(b), limit_of(a, b));
}

void ph_instants_require(uint64_t a, uint64_t b)
{
    if (b != PH_NEVER && ph_instants_possible(a, b))
        ph_bounds_require(&bounds, unknown_of(a), unknown_of(b), limit_of(a, b));
}

/* ---- Now ---- */

uint64_t ph_instants_now(void)
{
    return now;
}

uint64_t ph_instants_peek(void)
{
    static uint64_t last;
    return last = MAX(last, earliest(now) + fraction);
}

bool ph_instants_tick(void)
{
    if ((fraction += PH_VIRTUAL_STEP) < PH_MS)
        return false;
    fraction = 0;
    now += PH_MS;
    return true;
}

void ph_instants_elapse(uint64_t most)
{
    if (most < PH_MS)
        return;
    int64_t offset = (int64_t)(now % SPAN / PH_MS);
    unsigned added =
        ph_bounds_add(&bounds, unknown_of(now), offset, offset + (int64_t)(most / PH_MS));
    if (added)
        now = added * SPAN;
    else
        ph_trial->gaps |= PH_GAP_CLOCK;
}

void ph_instants_reach(uint64_t instant)
{
    instant = (instant + PH_MS - 1) / PH_MS * PH_MS;
    if (!ph_instants_possible(now + 1, instant))
        return;
    ph_instants_require(now, instant);
    now = instant;
    fraction = 0;
}

static uint64_t read_clock(void)
{
    ph_instants_tick();
    if (ph_trial)
        ph_instants_elapse(ph_trial->schedule.jitter * PH_MS);
    return now;
}

static bool wanted[PH_BOUNDS_SIZE];
static size_t debt; /* the roots that collections have looked at, and polls have yet to pay for */

static void keep(uint64_t instant)
{
    debt++;
    if (instant != PH_NEVER)
        wanted[unknown_of(instant)] = true;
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
static struct doubt {
    uint64_t deadline;
    uint64_t noise;
    uint32_t choice;
    bool due;
} doubts[MOST_DOUBTS];
static unsigned doubt_count;
static uint64_t noise; /* tasks other than delayed timers, ticks and microtasks */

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
    for (uint32_t slot = 0; slot < store->count && slot < MOST_LISTS_SEARCHED; slot++) {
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
    if (store->count > MOST_RIVALS_SEARCHED)
        return true;
    if (list && !ph_list_empty(&list->timers))
        last = ph_timer_of(list->timers.prev)->deadline;
    for (uint32_t slot = 0; slot < store->count; slot++)
        if (store->heap[slot].list != list && !ph_list_empty(&store->heap[slot].list->timers) &&
            ph_instants_possible(store->heap[slot].expiry,
                                 last + ph_trial->schedule.jitter * PH_MS))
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

static void doubt(const struct ph_loop *loop, uint64_t deadline, bool due)
{
    bool rival = has_rival(loop, list_with(&loop->timers.store, deadline), deadline);
    bool harmless =
        due ? !rival && !ph_outside_awaited() && !loop->poller.watching && has_no_tasks(loop)
            : is_sole_timer(&loop->timers.store, rival);
    if (harmless && ph_turns_alone() && doubt_count < MOST_DOUBTS &&
        !(ph_trial->gaps & PH_GAP_CHOICES))
        doubts[doubt_count++] = (struct doubt){deadline, noise, ph_choices_last(), due};
}

void ph_instants_enqueued(const struct ph_task *task)
{
    bool delayed =
        task->kind == PH_KIND_TIMER && ph_timer_delay(PH_CONTAINER(task, struct ph_timer, task));
    noise += !delayed && task->kind != PH_KIND_TICK && task->kind != PH_KIND_MICROTASK &&
             task != &ph_turn->loop->timers.closer;
}

void ph_instants_begun(const struct ph_task *task)
{
    const struct ph_loop *loop = ph_turn->loop;
    if (task == &loop->timers.closer)
        return;
    uint64_t deadline = task->kind == PH_KIND_TIMER
                            ? PH_CONTAINER(task, struct ph_timer, task)->deadline
                            : PH_NEVER;
    for (unsigned i = doubt_count; i--;) {
        const struct doubt *each = &doubts[i];
        if (each->due && each->noise == noise && each->deadline != deadline)
            continue;
        if (each->due && each->noise == noise && ph_loop_is_quiet(loop) &&
            !has_rival(loop, loop->timers.store.running, deadline))
            ph_choices_retract(each->choice);
        doubts[i] = doubts[--doubt_count];
    }
}

void ph_instants_polling(bool sleeps)
{
    for (unsigned i = doubt_count; sleeps && i--;)
        if (!doubts[i].due && ph_loop_is_quiet(ph_turn->loop))
            ph_choices_retract(doubts[i].choice);
    doubt_count = sleeps ? 0 : doubt_count;
}

void ph_instants_collect(void (*roots)(void (*keep)(uint64_t instant)))
{
    static unsigned survivors;
    debt -= MIN(debt, ROOTS_A_POLL);
    if (debt || bounds.count < MIN(survivors + FEW_UNKNOWNS, PH_BOUNDS_SIZE - 1) ||
        bounds.count == survivors)
        return;
    memset(wanted, 0, sizeof(wanted));
    keep(now);
    roots(keep);
    for (unsigned i = 0; i < doubt_count; i++)
        keep(doubts[i].deadline);
    PH_EACH_TURN (turn)
        if (turn->loop)
            keep_loop(turn->loop);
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

static void tell(const struct ph_loop *loop, uint64_t deadline, bool is_pass, bool answer)
{
    struct ph_timer_list *list = list_with(&loop->timers.store, deadline);
    const struct ph_timer *timer = list ? ph_timer_list_first(list) : NULL;
    struct ph_phrase phrase = ph_phrase_for(loop, timer ? &timer->task : ph_next_timer(loop));
    if (is_pass)
        ph_tell("%s was %s when the loop looked at its timers", phrase.text,
                answer ? "already due" : "not yet due");
    else
        ph_tell("time passed before a timer was set, so that it changed places with %s",
                phrase.text);
}

static bool not_after(uint64_t a, uint64_t b)
{
    if (a == PH_NEVER || b == PH_NEVER)
        return b == PH_NEVER;
    bool yes = ph_instants_possible(a, b), no = ph_instants_possible(b + 1, a);
    if (!yes || !no)
        return yes;

    bool is_pass = b % SPAN == 0; /* a bare reading, not a deadline */
    bool answer = earliest(a) <= earliest(b);
    if (ph_decide(2, NULL)) {
        answer = !answer;
        if (ph_trial->explains)
            tell(ph_turn->loop, a, is_pass, answer);
    } else if (is_pass) {
        doubt(ph_turn->loop, a, answer);
    }
    if (answer)
        ph_instants_require(a, b);
    else
        ph_instants_require(b + 1, a);
    return answer;
}

const struct ph_instants ph_sealed_instants = {read_clock, not_after, earliest};
