#include "inspect/simulation/scheduler.h"

#include <poll.h>

#include "inspect/simulation/candidates.h"
#include "inspect/simulation/symbolic_time.h"

enum { LONG_CALLBACK = 500 }; /* interrupts of the engine, after which other threads get a turn */

static struct ph_turn *obliged; /* was given the turn in order to get something done */
static unsigned pauses, yields, interrupts;
static bool live;

/* Where one thread's poll phase has got to. */
static _Thread_local struct {
    enum { WAITING, BEFORE_PORTS, AT_PORTS, AFTER_PORTS } stage;
    uint32_t horizon; /* events after this came too late for this poll */
    bool served, visits;
} here;

void ph_outside_go_live(void)
{
    live = true;
}

/* Any time may pass in which nothing else had to happen. */
static void wait_for(const struct ph_option *option)
{
    if (option->event)
        ph_instants_reach(option->event->earliest);
    ph_instants_elapse(ph_latency());
    uint64_t now = ph_instants_now();
    ph_stays_in_time(now, true);
    PH_EACH_TURN (turn)
        if (ph_turn_is_asleep(turn))
            ph_instants_require(now, turn->deadline);
}

/* The pool and the ports share one wake-up. A port that is made from here on waits for the next. */
static void plan_visits(struct ph_poller *poller)
{
    if (!here.visits)
        ph_list_move(&poller->unvisited, &poller->wakes);
    here.visits = true;
}

static void begin_visits(struct ph_poller *poller)
{
    bool left = false;
    for (struct ph_link *at = poller->wakes.next; at != &poller->wakes; at = at->next)
        left |= PH_CONTAINER(at, struct ph_wake, started)->sent != 0;
    if (atomic_exchange(&poller->woken, left)) {
        here.stage = AT_PORTS;
        here.served = false;
    } else {
        ph_list_move(&poller->wakes, &poller->unvisited);
        here.visits = here.served = false;
    }
}

static void let_in(struct ph_outside *event)
{
    here.served = true;
    if (event->work)
        plan_visits(&event->turn->loop->poller);
    ph_events.spare_chain = event->chain;
    ph_outside_remove(event);
    event->arrive(event);
}

static void hand_over(struct ph_turn *turn)
{
    turn->latest = turn->passed = 0;
    turn->held = false;
    obliged = turn;
    if (turn != ph_turn)
        ph_turn_pass(turn);
}

/* Real time passes for a thread in Atomics.wait(), or a socket that leads outside. */
static bool wait_really(struct ph_loop *loop)
{
    if (!ph_turns_any_blocked() && !(live && loop->poller.watching))
        return false;
    ph_trial->gaps |= live ? PH_GAP_LIVE : PH_GAP_THREADS;
    if (loop->poller.watching && !ph_turn->paused)
        ph_sockets_scan(loop, PH_MS);
    else
        poll(NULL, 0, 1);
    ph_instants_reach(ph_instants_now() + PH_MS);
    PH_EACH_TURN (turn)
        if (ph_turn_is_asleep(turn) &&
            ph_sealed_instants.earliest(turn->deadline) <= ph_instants_peek())
            turn->deadline = 0;
    return true;
}

/* Returns true once this thread has something to do. */
static bool take_step(struct ph_loop *loop)
{
    struct ph_options options;
    options.count = 0;
    bool deaf = ph_turn->paused, overdue = false;
    if (!deaf)
        ph_sockets_scan(loop, 0);
    bool awake =
        !ph_turn->deadline || (!deaf && (loop->poller.woken || !ph_list_empty(&loop->ready)));
    PH_EACH_EVENT (event) {
        if (event->turn != ph_turn || deaf || (awake && !ph_event_has_begun(event)))
            continue;
        ph_offer_event(&options, event);
        overdue |= ph_event_is_overdue(event);
        if (ph_options_full(&options))
            break;
    }
    if (awake && !overdue)
        ph_offer_going_on(&options);
    if (obliged != ph_turn || !options.count) {
        ph_offer_threads(&options);
        if (!options.count && wait_really(loop))
            return false;
        if (!awake)
            ph_offer_sleep(&options);
    }
    obliged = NULL;
    if (!options.count)
        ph_give_up("it waits for something that can never come.");

    struct ph_option option = ph_options_choose(&options, pauses > 0);
    if (!awake && (option.type == PH_OPTION_EVENT || option.type == PH_OPTION_THREAD))
        wait_for(&option);
    if (option.type == PH_OPTION_SLEEP) {
        ph_stays_in_time(option.turn->deadline, true);
        ph_instants_reach(option.turn->deadline);
        option.turn->deadline = 0;
    }
    here.horizon = ph_events.last_serial;
    if (option.type == PH_OPTION_EVENT)
        let_in(option.event);
    else if (option.turn)
        hand_over(option.turn);
    return !option.turn;
}

static void keep_instants(void (*keep)(uint64_t instant))
{
    PH_EACH_EVENT (event)
        keep(event->latest);
    PH_EACH_TURN (turn) {
        keep(turn->deadline);
        keep(turn->latest);
    }
}

static void wait_in_poll(struct ph_loop *loop, uint64_t deadline)
{
    ph_list_init(&ph_turn->sockets.held);
    here.served = here.visits = false;
    ph_turn->deadline = deadline;
    ph_turn->polling = true;
    ph_instants_polling(deadline != 0);
    if (!pauses && !yields && !ph_turns_any_blocked())
        ph_instants_collect(keep_instants);
    while (!take_step(loop))
        continue;
    ph_turn->polling = false;
    if (loop->poller.woken)
        plan_visits(&loop->poller);
}

/*
 * Whether a further event was ready in the same poll. That matters only if the
 * loop would do something else before its next poll.
 */
static bool let_in_another(struct ph_loop *loop)
{
    uint64_t expiry = ph_timer_store_expiry(&loop->timers.store);
    bool timer_is_due = expiry != PH_NEVER && !ph_instants_possible(ph_instants_now() + 1, expiry);
    if (!here.served || (ph_loop_is_quiet(loop) && !timer_is_due && loop->alive))
        return false;
    struct ph_options options;
    options.count = 0;
    ph_sockets_forget_unready();
    ph_offer_going_on(&options);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was freed is off the list */
    PH_EACH_EVENT (event) {
        if (event->serial > here.horizon || ph_options_full(&options))
            break;
        if (event->turn == ph_turn && ph_event_has_begun(event) &&
            (here.stage == BEFORE_PORTS || !event->work))
            ph_offer_event(&options, event);
    }
    struct ph_option option = ph_options_choose(&options, pauses > 0);
    if (option.event)
        let_in(option.event);
    return option.event;
}

struct ph_task *ph_outside_poll(struct ph_chooser *chooser, struct ph_loop *loop, uint64_t deadline)
{
    (void)chooser;
    struct ph_task *task = NULL;
    if (here.stage == WAITING) {
        wait_in_poll(loop, deadline);
        ph_list_move(&loop->serving, &loop->ready);
        here.stage = BEFORE_PORTS;
    }
    while (!(task = ph_task_shift(&loop->serving))) {
        struct ph_link *last_posted = loop->ready.prev;
        if (here.stage == AT_PORTS) {
            if ((task = ph_wake_visit(&loop->poller))) {
                here.served = true;
                break;
            }
            here.stage = AFTER_PORTS;
        } else if (let_in_another(loop)) {
            /* Only what has just arrived: tasks posted during this poll wait for the next. */
            for (struct ph_link *link; (link = last_posted->next) != &loop->ready;) {
                ph_unlink(link);
                ph_list_append(&loop->serving, link);
            }
        } else if (here.stage == BEFORE_PORTS && here.visits) {
            begin_visits(&loop->poller);
        } else {
            while (ph_list_shift(&ph_turn->sockets.held))
                continue;
            here.stage = WAITING;
            break;
        }
    }
    return task;
}

/* ---- Long callbacks ---- */

static bool can_stand_aside(void)
{
    return ph_turn && !ph_turns_alone() && !ph_turn->paused && !ph_turn->polling && ph_turn->loop;
}

static void stand_aside(uint64_t deadline)
{
    ph_turn->paused = true;
    ph_turn->deadline = deadline;
    uint32_t horizon = here.horizon;
    while (!take_step(ph_turn->loop))
        continue;
    here.horizon = horizon;
    ph_turn->paused = false;
}

void ph_outside_pause(void)
{
    if (!can_stand_aside())
        return;
    ph_trial->gaps |= PH_GAP_THREADS;
    pauses++;
    stand_aside(ph_instants_now() + PH_MS);
    pauses--;
}

/* Only where a thread has messages waiting, and something else could come between them. */
void ph_outside_yield(void)
{
    if (!can_stand_aside() || !ph_turn->number)
        return;
    bool rival = ph_outside_awaited() || ph_turns.next->next->next != &ph_turns, matters = false;
    PH_EACH_TURN (turn)
        matters |=
            turn->polling && turn->loop->poller.woken && (rival || turn->deadline != PH_NEVER);
    if (!matters)
        return;
    yields++;
    stand_aside(0);
    yields--;
}

void ph_outside_begun(void)
{
    interrupts = 0;
}

void ph_outside_busy(void)
{
    if (++interrupts > LONG_CALLBACK)
        ph_outside_pause();
}
