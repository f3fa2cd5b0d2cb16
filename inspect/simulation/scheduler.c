#include "inspect/simulation/scheduler.h"

#include <poll.h>

#include "inspect/simulation/candidates.h"
#include "inspect/simulation/clock_readings.h"
#include "inspect/simulation/monitors.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/reduction/states.h"
#include "inspect/simulation/reduction/steps.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/timer_order.h"

enum { LONG_CALLBACK = 500 }; /* interrupts of the engine, after which other threads get a turn */

static struct ph_sim_thread *must_progress; /* was given the turn in order to get something done */
static unsigned pauses, yields, interrupts;
static bool live;

/* Where one thread's poll phase has got to. */
static _Thread_local struct {
    enum { WAITING, BEFORE_PORTS, AT_PORTS, AFTER_PORTS } stage;
    uint32_t horizon; /* events after this came too late for this poll */
    bool served, visits;
    bool woken; /* by a port, when the wait ended */
    /* The pool's finished requests are taken all at once, after the sockets that come first. */
    struct batch {
        uint32_t horizon; /* requests after this came too late for it; 0 until it begins */
        bool has_late;    /* a request that was made during this poll */
        bool is_over;     /* a socket has followed it */
    } batch;
} here;

void ph_scheduler_go_live(void)
{
    live = true;
}

/* Any time may pass in which nothing else had to happen. */
static void wait_for(const struct ph_candidate *candidate)
{
    if (candidate->event)
        ph_time_advance_to(candidate->event->earliest);
    ph_time_elapse(ph_latency());
    uint64_t now = ph_time_now();
    ph_within_latency(now, true);
    PH_EACH_THREAD (thread)
        if (ph_sim_thread_is_asleep(thread))
            ph_time_require_order(now, thread->deadline);
}

/* The pool and the ports share one wake-up. A port that is made from here on waits for the next. */
static void plan_visits(struct ph_poller *poller)
{
    if (!here.visits)
        ph_list_move(&poller->unvisited, &poller->wakes);
    here.visits = true;
}

static bool any_is_sent(const struct ph_link *wakes)
{
    for (struct ph_link *at = wakes->next; at != wakes; at = at->next)
        if (PH_CONTAINER(at, struct ph_wake, started)->sent)
            return true;
    return false;
}

static void begin_visits(struct ph_poller *poller)
{
    plan_visits(poller);
    here.woken = false;
    if (atomic_exchange(&poller->woken, any_is_sent(&poller->wakes))) {
        here.stage = AT_PORTS;
        here.served = false;
    } else {
        ph_list_move(&poller->wakes, &poller->unvisited);
        here.visits = here.served = false;
    }
}

static void follow_batch(const struct ph_io_event *event)
{
    struct ph_poller *poller = &event->thread->loop->poller;
    if (event->work) {
        plan_visits(poller);
        if (!here.batch.horizon)
            here.batch.horizon = ph_io_events.last_serial;
        here.batch.has_late |= event->serial > here.horizon;
        return;
    }
    here.batch.is_over = here.batch.horizon != 0;
    if (here.batch.has_late && here.stage == BEFORE_PORTS) {
        begin_visits(poller);
        ph_list_move(&poller->wakes, &poller->unvisited);
        here.stage = AFTER_PORTS;
    }
}

static void admit(struct ph_io_event *event)
{
    uint64_t now = ph_time_earliest(ph_time_now()), began = ph_time_earliest(event->earliest);
    if (now > began + ph_current_run->longest_wait)
        ph_current_run->longest_wait = now - began;
    follow_batch(event);
    here.served = true;
    ph_io_events.spare_chain = event->chain;
    ph_unlink(&event->link);
    ph_steps_event_arrives(event);
    event->arrive(event);
    ph_steps_note_ready();
}

static void hand_over(struct ph_sim_thread *thread)
{
    thread->latest = thread->passed = 0;
    thread->held = false;
    must_progress = thread;
    if (thread != ph_current_thread)
        ph_threads_switch_to(thread);
}

/* Real time passes for a thread in Atomics.wait(), or a socket that leads outside. */
static bool wait_really(struct ph_loop *loop)
{
    if (!ph_threads_any_blocked() && !(live && loop->poller.watching))
        return false;
    ph_current_run->gaps |= live ? PH_GAP_LIVE : PH_GAP_THREADS;
    if (loop->poller.watching && !ph_current_thread->paused)
        ph_sockets_scan(loop, PH_MS);
    else
        poll(NULL, 0, 1);
    ph_time_advance_to(ph_time_now() + PH_MS);
    PH_EACH_THREAD (thread)
        if (ph_sim_thread_is_asleep(thread) && ph_time_earliest(thread->deadline) <= ph_time_peek())
            thread->deadline = 0;
    return true;
}

/* Returns true once this thread has something to do. */
static bool take_step(struct ph_loop *loop)
{
    struct ph_candidates candidates;
    candidates.count = 0;
    bool paused = ph_current_thread->paused, overdue = false;
    if (!paused) {
        ph_sockets_scan(loop, 0);
        ph_states_note(loop, ph_current_thread->deadline);
    }
    bool awake = !ph_current_thread->deadline ||
                 (!paused && (loop->poller.woken || !ph_list_empty(&loop->ready)));
    PH_EACH_IO_EVENT (event) {
        if (event->thread != ph_current_thread || paused ||
            (awake && !ph_io_event_can_arrive(event)))
            continue;
        ph_offer_event(&candidates, event);
        overdue |= ph_io_event_is_overdue(event);
        if (ph_candidates_full(&candidates))
            break;
    }
    if (awake && !overdue)
        ph_offer_continue(&candidates);
    if (must_progress != ph_current_thread || !candidates.count) {
        ph_offer_threads(&candidates);
        if (!candidates.count && wait_really(loop))
            return false;
        if (!awake)
            ph_offer_sleep(&candidates);
    }
    must_progress = NULL;
    if (!candidates.count)
        ph_give_up("it waits for something that can never come.");

    struct ph_candidate candidate = ph_candidates_choose(&candidates, pauses > 0);
    if (!awake && (candidate.type == PH_CANDIDATE_EVENT || candidate.type == PH_CANDIDATE_THREAD))
        wait_for(&candidate);
    if (candidate.type == PH_CANDIDATE_SLEEP) {
        ph_within_latency(candidate.thread->deadline, true);
        ph_time_advance_to(candidate.thread->deadline);
        candidate.thread->deadline = 0;
    }
    here.horizon = ph_io_events.last_serial;
    if (candidate.type == PH_CANDIDATE_EVENT)
        admit(candidate.event);
    else if (candidate.thread)
        hand_over(candidate.thread);
    return !candidate.thread;
}

static void keep_times(void (*keep)(uint64_t time))
{
    ph_timer_order_keep(keep);
    ph_readings_keep(keep);
    PH_EACH_IO_EVENT (event)
        keep(event->latest);
    PH_EACH_THREAD (thread) {
        keep(thread->deadline);
        keep(thread->latest);
    }
}

static void wait_in_poll(struct ph_loop *loop, uint64_t deadline)
{
    ph_list_init(&ph_current_thread->sockets.held);
    here.served = here.visits = false;
    here.batch = (struct batch){0};
    ph_current_thread->deadline = deadline;
    ph_current_thread->polling = true;
    ph_timer_order_polling(deadline != 0);
    if (!pauses && !yields && !ph_threads_any_blocked())
        ph_time_collect(keep_times);
    ph_monitors_look(loop);
    while (!take_step(loop))
        continue;
    ph_monitors_post(loop);
    ph_current_thread->polling = false;
    here.woken = loop->poller.woken;
}

/*
 * A request that a socket's callback has made can join the batch, if the wake-up was ready when the
 * wait ended. That takes a port, or an older request, which is then the first of the batch.
 */
static uint32_t newest_for_this_poll(void)
{
    if (here.batch.horizon)
        return here.batch.horizon;
    return here.woken ? ph_io_events.last_serial : here.horizon;
}

/* No socket parts a batch that has a late request, or comes between it and the ports. */
static bool fits_this_poll(const struct ph_io_event *event, const struct ph_poller *poller)
{
    bool is_late = event->serial > here.horizon;
    if (!event->work)
        return !is_late && !(here.batch.has_late && any_is_sent(&poller->unvisited));
    return here.stage == BEFORE_PORTS && !(is_late && here.batch.is_over);
}

/*
 * Whether a further event was ready in the same poll. That matters only if the
 * loop would do something else before its next poll.
 */
static bool admit_another(struct ph_loop *loop)
{
    uint64_t expiry = ph_timer_store_expiry(&loop->timers.store);
    bool timer_is_due = expiry != PH_NEVER && !ph_time_can_precede(ph_time_now() + 1, expiry);
    if (!here.served ||
        (ph_loop_is_quiet(loop) && !timer_is_due && loop->alive && !ph_monitors_exist()))
        return false;
    struct ph_candidates candidates;
    candidates.count = 0;
    ph_sockets_forget_unready();
    ph_offer_continue(&candidates);
    uint32_t newest = newest_for_this_poll();
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was freed is off the list */
    PH_EACH_IO_EVENT (event) {
        if (event->serial > newest || ph_candidates_full(&candidates))
            break;
        if (event->thread == ph_current_thread && ph_io_event_can_arrive(event) &&
            fits_this_poll(event, &loop->poller))
            ph_offer_event(&candidates, event);
    }
    struct ph_candidate candidate = ph_candidates_choose(&candidates, pauses > 0);
    if (candidate.event)
        admit(candidate.event);
    return candidate.event;
}

struct ph_task *ph_scheduler_poll(struct ph_chooser *chooser, struct ph_loop *loop,
                                  uint64_t deadline)
{
    (void)chooser;
    struct ph_task *task = NULL;
    if (here.stage == WAITING) {
        ph_history.in_poll = true;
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
        } else if (admit_another(loop)) {
            /* Only what has just arrived: tasks posted during this poll wait for the next. */
            for (struct ph_link *link; (link = last_posted->next) != &loop->ready;) {
                ph_unlink(link);
                ph_list_append(&loop->serving, link);
            }
        } else if (here.stage == BEFORE_PORTS && (here.visits || here.woken)) {
            begin_visits(&loop->poller);
        } else {
            while (ph_list_shift(&ph_current_thread->sockets.held))
                continue;
            here.stage = WAITING;
            ph_history.in_poll = false;
            break;
        }
    }
    return task;
}

/* ---- Long callbacks ---- */

static bool can_stand_aside(void)
{
    return ph_current_thread && !ph_threads_only_one() && !ph_current_thread->paused &&
           !ph_current_thread->polling && ph_current_thread->loop;
}

static void stand_aside(uint64_t deadline)
{
    ph_current_thread->paused = true;
    ph_current_thread->deadline = deadline;
    uint32_t horizon = here.horizon;
    while (!take_step(ph_current_thread->loop))
        continue;
    here.horizon = horizon;
    ph_current_thread->paused = false;
}

void ph_scheduler_pause(void)
{
    if (!can_stand_aside())
        return;
    ph_current_run->gaps |= PH_GAP_THREADS;
    pauses++;
    stand_aside(ph_time_now() + PH_MS);
    pauses--;
}

/* Only where a thread has messages waiting, and something else could come between them. */
void ph_scheduler_yield(void)
{
    if (!can_stand_aside() || !ph_current_thread->number)
        return;
    bool rival = ph_io_is_pending() || ph_sim_threads.next->next->next != &ph_sim_threads,
         matters = false;
    PH_EACH_THREAD (thread)
        matters |= thread->polling && thread->loop->poller.woken &&
                   (rival || thread->deadline != PH_NEVER);
    if (!matters)
        return;
    yields++;
    stand_aside(0);
    yields--;
}

void ph_scheduler_begun(void)
{
    interrupts = 0;
}

void ph_scheduler_busy(void)
{
    if (++interrupts > LONG_CALLBACK)
        ph_scheduler_pause();
}
