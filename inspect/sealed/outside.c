#include "inspect/sealed/outside.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/sealed/instants.h"
#include "inspect/time/turns.h"

enum {
    PATIENCE = 64,       /* polls that an event may be passed over by an ordinary run */
    LONG_CALLBACK = 500, /* interrupts of the engine, after which other threads get a turn */
    OWN_OPTIONS = 32,
    CHAIN_OF_TIMERS = 0,
    CHAIN_OF_THE_LOOP = 1,
};

static struct ph_turn *obliged; /* was given the turn in order to get something done */
static unsigned pauses, yields, interrupts;
static bool live;

/* Where one thread's poll phase has got to. */
static _Thread_local struct {
    enum { WAITING, BEFORE_PORTS, AT_PORTS, AFTER_PORTS } stage;
    uint32_t horizon; /* events after this came too late for this poll */
    bool served, visits;
} here;

#define EACH_TURN(turn)                                                                            \
    for (struct ph_turn * (turn) = turn_at(ph_turns.next); (turn);                                 \
         (turn) = turn_at((turn)->link.next))

static struct ph_turn *turn_at(struct ph_link *link)
{
    return link == &ph_turns ? NULL : ph_turn_of(link);
}

void ph_outside_go_live(void)
{
    live = true;
}

/* ---- Options ---- */

struct option {
    enum { GO_ON, EVENT, THREAD, SLEEP } type;
    struct ph_outside *event;
    struct ph_turn *turn; /* to run, or whose deadline to sleep until */
    int rank;             /* the lowest is the ordinary one */
};

enum { RIPE, GOING_ON, AWAITED, BY_TIME, SLOW };

struct options {
    struct option all[PH_MOST_OPTIONS];
    unsigned count;
};

static void offer(struct options *options, struct option option)
{
    if (options->count < PH_MOST_OPTIONS)
        options->all[options->count++] = option;
    else
        ph_trial->gaps |= PH_GAP_CHOICES;
}

/* Events leave room for the loop's own options, so that a crowd of them cannot starve it. */
static bool is_full(const struct options *options)
{
    bool full = options->count >= PH_MOST_OPTIONS - OWN_OPTIONS;
    ph_trial->gaps |= full ? PH_GAP_CHOICES : 0;
    return full;
}

static bool has_begun(const struct ph_outside *event)
{
    return !ph_instants_possible(ph_instants_now() + 1, event->earliest);
}

static bool is_overdue(const struct ph_outside *event)
{
    return !ph_instants_possible(ph_instants_now(), event->latest);
}

/*
 * In a browser an event only joins the end of a queue. While tasks wait ahead of it,
 * it gets the same place at every poll until another is queued, so one offer is enough.
 */
static bool was_offered_this_place(struct ph_outside *event)
{
    const struct ph_sources *sources = &ph_turn->loop->sources;
    bool behind = false;
    for (int source = PH_SOURCE_TIMER; source <= PH_SOURCE_VISIBLE; source++)
        behind |= !ph_list_empty(&sources->queues[source]);
    bool same = behind && event->place == (uint64_t)sources->order + 1;
    event->place = behind ? (uint64_t)sources->order + 1 : 0;
    return same;
}

static void offer_event(struct options *options, struct ph_outside *event)
{
    bool old = ph_instants_peek() >= event->born + PH_MS;
    bool ripe =
        has_begun(event) && (event->passed >= PATIENCE || (!event->held && (event->prompt || old)));
    int rank = ripe ? RIPE : event->held ? SLOW : has_begun(event) ? AWAITED : BY_TIME;
    if (!was_offered_this_place(event) || ripe || is_overdue(event))
        offer(options, (struct option){EVENT, event, .rank = rank});
}

static bool wants_turn(struct ph_turn *turn)
{
    if (turn->blocked || turn->paused)
        return !turn->blocked && !turn->deadline;
    bool wants = !turn->polling || !turn->deadline || turn->loop->poller.woken;
    PH_EACH_EVENT (event)
        wants |= event->turn == turn;
    if (!wants && turn->loop->poller.watching) {
        turn->fd = turn->fd ? turn->fd : ph_loop_fd(turn->loop);
        wants = poll(&(struct pollfd){.fd = turn->fd, .events = POLLIN}, 1, 0) > 0;
    }
    return wants;
}

/* The main thread is never slow, as that would be more than jitter. */
static void offer_threads(struct options *options)
{
    EACH_TURN (turn) {
        if (turn == ph_turn || !wants_turn(turn)) {
            turn->latest = 0;
            continue;
        }
        if (!turn->latest)
            turn->latest = ph_instants_now() + (turn->number ? ph_latency() : 0) + 1;
        int rank = turn->passed >= PATIENCE ? RIPE : turn->held ? SLOW : AWAITED;
        offer(options, (struct option){THREAD, .turn = turn, .rank = rank});
    }
}

/* Whether time can reach `instant` with nothing from outside overdue; or makes it so. */
static bool stays_in_time(uint64_t instant, bool require)
{
    bool possible = true;
    unsigned looked = 0;
    PH_EACH_EVENT (event) {
        /* The oldest are the first to be overdue, and only so many can be offered. */
        if (looked++ == PH_MOST_OPTIONS)
            break;
        possible &= ph_instants_possible(instant, event->latest);
        if (require)
            ph_instants_require(instant, event->latest);
    }
    EACH_TURN (turn) {
        possible &= !turn->latest || ph_instants_possible(instant, turn->latest);
        if (require && turn->latest)
            ph_instants_require(instant, turn->latest);
    }
    return possible;
}

static bool is_asleep(const struct ph_turn *turn)
{
    return (turn->polling || turn->paused) && !turn->blocked && turn->deadline &&
           turn->deadline != PH_NEVER;
}

static void offer_sleep(struct options *options)
{
    struct ph_turn *first = NULL;
    EACH_TURN (turn)
        if (is_asleep(turn) &&
            (!first || !ph_sealed_instants.not_after(first->deadline, turn->deadline)))
            first = turn;
    if (first && (!options->count || stays_in_time(first->deadline, false)))
        offer(options, (struct option){SLEEP, .turn = first, .rank = BY_TIME});
}

/* ---- Choosing ---- */

static uint64_t time_of(const struct option *option)
{
    return ph_sealed_instants.earliest(option->event ? option->event->earliest
                                                     : option->turn->deadline);
}

static bool goes_before(const struct option *a, const struct option *b)
{
    return a->rank != b->rank ? a->rank < b->rank : a->rank == BY_TIME && time_of(a) < time_of(b);
}

static struct ph_phrase name_of(const struct option *option)
{
    struct ph_phrase phrase = {"the loop's next callback"};
    const struct ph_loop *loop = option->turn ? option->turn->loop : ph_turn->loop;
    if (option->type == EVENT)
        return option->event->phrase ? *option->event->phrase
                                     : ph_phrase_for(loop, option->event->task);
    if (option->type == SLEEP && loop)
        return ph_next_timer(loop) ? ph_phrase_for(loop, ph_next_timer(loop))
                                   : (struct ph_phrase){"the next frame"};
    if (option->type == GO_ON && !ph_list_empty(&loop->immediate_queue))
        return ph_phrase_for(loop, ph_task_of(loop->immediate_queue.next));
    if (option->type == THREAD && option->turn)
        snprintf(phrase.text, sizeof(phrase.text),
                 option->turn->number ? "worker %u" : "the main thread", option->turn->number);
    return phrase;
}

static const char *verb_of(const struct option *option)
{
    if (option->type == EVENT)
        return option->event->socket || option->event->phrase ? "arrived" : "finished";
    return option->type == SLEEP ? "fired" : "ran";
}

static struct option choose(struct options *options)
{
    struct option *all = options->all;
    uint32_t chains[PH_MOST_OPTIONS];
    unsigned ordinary = 0;
    for (unsigned i = 1; i < options->count; i++)
        if (goes_before(&all[i], &all[ordinary]))
            ordinary = i;
    struct option first = all[ordinary];
    memmove(all + 1, all, ordinary * sizeof(*all));
    all[0] = first;
    for (unsigned i = 0; i < options->count; i++)
        chains[i] = all[i].type == EVENT    ? all[i].event->chain
                    : all[i].type == THREAD ? CHAIN_OF_THE_LOOP + 1 + all[i].turn->number
                    : all[i].type == SLEEP  ? CHAIN_OF_TIMERS
                                            : CHAIN_OF_THE_LOOP;

    unsigned chosen = pauses ? 0 : ph_decide(options->count, chains);
    if (chosen && ph_trial->explains)
        ph_tell("%s %s before %s %s", name_of(&all[chosen]).text, verb_of(&all[chosen]),
                name_of(&first).text, verb_of(&first));
    /* What has been overtaken once stays slow, so that one departure can make it very late. */
    if (chosen && first.type == EVENT)
        first.event->held = true;
    if (chosen && first.type == THREAD)
        first.turn->held = true;
    for (unsigned i = 0; all[chosen].type == GO_ON && i < options->count; i++) {
        if (all[i].type == EVENT)
            all[i].event->passed++;
        else if (all[i].type == THREAD)
            all[i].turn->passed++;
    }
    return all[chosen];
}

/* Any time may pass in which nothing else had to happen. */
static void wait_for(const struct option *option)
{
    if (option->event)
        ph_instants_reach(option->event->earliest);
    ph_instants_elapse(ph_latency());
    uint64_t now = ph_instants_now();
    stays_in_time(now, true);
    EACH_TURN (turn)
        if (is_asleep(turn))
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
    EACH_TURN (turn)
        if (is_asleep(turn) && ph_sealed_instants.earliest(turn->deadline) <= ph_instants_peek())
            turn->deadline = 0;
    return true;
}

/* Returns true once this thread has something to do. */
static bool take_step(struct ph_loop *loop)
{
    struct options options;
    options.count = 0;
    bool deaf = ph_turn->paused, overdue = false;
    if (!deaf)
        ph_sockets_scan(loop, 0);
    bool awake =
        !ph_turn->deadline || (!deaf && (loop->poller.woken || !ph_list_empty(&loop->ready)));
    PH_EACH_EVENT (event) {
        if (event->turn != ph_turn || deaf || (awake && !has_begun(event)))
            continue;
        offer_event(&options, event);
        overdue |= is_overdue(event);
        if (is_full(&options))
            break;
    }
    if (awake && !overdue)
        offer(&options, (struct option){GO_ON, .rank = GOING_ON});
    if (obliged != ph_turn || !options.count) {
        offer_threads(&options);
        if (!options.count && wait_really(loop))
            return false;
        if (!awake)
            offer_sleep(&options);
    }
    obliged = NULL;
    if (!options.count)
        ph_give_up("it waits for something that can never come.");

    struct option option = choose(&options);
    if (!awake && (option.type == EVENT || option.type == THREAD))
        wait_for(&option);
    if (option.type == SLEEP) {
        stays_in_time(option.turn->deadline, true);
        ph_instants_reach(option.turn->deadline);
        option.turn->deadline = 0;
    }
    here.horizon = ph_events.last_serial;
    if (option.type == EVENT)
        let_in(option.event);
    else if (option.turn)
        hand_over(option.turn);
    return !option.turn;
}

static void keep_instants(void (*keep)(uint64_t instant))
{
    PH_EACH_EVENT (event)
        keep(event->latest);
    EACH_TURN (turn) {
        keep(turn->deadline);
        keep(turn->latest);
    }
}

static void wait_in_poll(struct ph_loop *loop, uint64_t deadline)
{
    ph_list_init(&ph_held_sockets);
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
    struct options options;
    options.count = 0;
    ph_sockets_forget_unready();
    offer(&options, (struct option){GO_ON, .rank = GOING_ON});
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was freed is off the list */
    PH_EACH_EVENT (event) {
        if (event->serial > here.horizon || is_full(&options))
            break;
        if (event->turn == ph_turn && has_begun(event) &&
            (here.stage == BEFORE_PORTS || !event->work))
            offer_event(&options, event);
    }
    struct option option = choose(&options);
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
            while (ph_list_shift(&ph_held_sockets))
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
    EACH_TURN (turn)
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
