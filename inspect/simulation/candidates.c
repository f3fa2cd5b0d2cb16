#include "inspect/simulation/candidates.h"

#include <poll.h>
#include <stdio.h>

#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/timer_order.h"

enum {
    MAX_OVERTAKEN = 64, /* polls that an event may be passed over by an ordinary run */
    OWN_OPTIONS = 32,
    OTHERS_NAMED = 2,
    CHAIN_OF_TIMERS = 0,
    CHAIN_OF_THE_LOOP = 1,
};

enum rank { READY, CONTINUE, AWAITED, BY_TIME, SLOW };

/* ---- Offering ---- */

static void offer(struct ph_candidates *candidates, struct ph_candidate candidate)
{
    if (candidates->count < PH_MAX_OPTIONS)
        candidates->all[candidates->count++] = candidate;
    else
        ph_current_run->gaps |= PH_GAP_CHOICES;
}

void ph_offer_continue(struct ph_candidates *candidates)
{
    offer(candidates, (struct ph_candidate){PH_CANDIDATE_CONTINUE, .rank = CONTINUE});
}

bool ph_candidates_full(const struct ph_candidates *candidates)
{
    bool full = candidates->count >= PH_MAX_OPTIONS - OWN_OPTIONS;
    ph_current_run->gaps |= full ? PH_GAP_CHOICES : 0;
    return full;
}

bool ph_io_event_can_arrive(const struct ph_io_event *event)
{
    return !ph_time_can_precede(ph_time_now() + 1, event->earliest);
}

bool ph_io_event_is_overdue(const struct ph_io_event *event)
{
    return !ph_time_can_precede(ph_time_now(), event->latest);
}

/*
 * In a browser an event only joins the end of a queue. While tasks wait ahead of it,
 * it gets the same place at every poll until another is queued, so one offer is enough.
 */
static bool was_offered_at_this_position(struct ph_io_event *event)
{
    const struct ph_sources *sources = &ph_current_thread->loop->sources;
    bool behind = false;
    for (int source = PH_SOURCE_TIMER; source <= PH_SOURCE_VISIBLE; source++)
        behind |= !ph_list_empty(&sources->queues[source]);
    bool same = behind && event->position == (uint64_t)sources->order + 1;
    event->position = behind ? (uint64_t)sources->order + 1 : 0;
    return same;
}

void ph_offer_event(struct ph_candidates *candidates, struct ph_io_event *event)
{
    bool old = ph_time_peek() >= event->born + PH_MS;
    bool ready = ph_io_event_can_arrive(event) &&
                 (event->passed >= MAX_OVERTAKEN || (!event->held && (event->prompt || old)));
    int rank = ready                           ? READY
               : event->held                   ? SLOW
               : ph_io_event_can_arrive(event) ? AWAITED
                                               : BY_TIME;
    if (!was_offered_at_this_position(event) || ready || ph_io_event_is_overdue(event))
        offer(candidates, (struct ph_candidate){PH_CANDIDATE_EVENT, event, .rank = rank});
}

static bool wants_turn(struct ph_sim_thread *thread)
{
    if (thread->blocked || thread->paused)
        return !thread->blocked && !thread->deadline;
    bool wants = !thread->polling || !thread->deadline || thread->loop->poller.woken;
    PH_EACH_IO_EVENT (event)
        if (wants || event->thread == thread)
            return true;
    if (!wants && thread->loop->poller.watching) {
        thread->fd = thread->fd ? thread->fd : ph_loop_fd(thread->loop);
        wants = poll(&(struct pollfd){.fd = thread->fd, .events = POLLIN}, 1, 0) > 0;
    }
    return wants;
}

/* The main thread is never slow, as that would be more than jitter. */
void ph_offer_threads(struct ph_candidates *candidates)
{
    PH_EACH_THREAD (thread) {
        if (thread == ph_current_thread || !wants_turn(thread)) {
            thread->latest = 0;
            continue;
        }
        if (!thread->latest)
            thread->latest = ph_time_now() + (thread->number ? ph_latency() : 0) + 1;
        int rank = thread->passed >= MAX_OVERTAKEN ? READY : thread->held ? SLOW : AWAITED;
        offer(candidates,
              (struct ph_candidate){PH_CANDIDATE_THREAD, .thread = thread, .rank = rank});
    }
}

bool ph_within_latency(uint64_t time, bool require)
{
    bool possible = true;
    unsigned looked = 0;
    PH_EACH_IO_EVENT (event) {
        /* The oldest are the first to be overdue, and only so many can be offered. */
        if (looked++ == PH_MAX_OPTIONS)
            break;
        possible &= ph_time_can_precede(time, event->latest);
        if (require)
            ph_time_require_order(time, event->latest);
    }
    PH_EACH_THREAD (thread) {
        possible &= !thread->latest || ph_time_can_precede(time, thread->latest);
        if (require && thread->latest)
            ph_time_require_order(time, thread->latest);
    }
    return possible;
}

bool ph_sim_thread_is_asleep(const struct ph_sim_thread *thread)
{
    return (thread->polling || thread->paused) && !thread->blocked && thread->deadline &&
           thread->deadline != PH_NEVER;
}

void ph_offer_sleep(struct ph_candidates *candidates)
{
    struct ph_sim_thread *first = NULL;
    PH_EACH_THREAD (thread)
        if (ph_sim_thread_is_asleep(thread) &&
            (!first || !ph_simulated_clock.not_after(first->deadline, thread->deadline)))
            first = thread;
    if (first && (!candidates->count || ph_within_latency(first->deadline, false)))
        offer(candidates,
              (struct ph_candidate){PH_CANDIDATE_SLEEP, .thread = first, .rank = BY_TIME});
}

/* ---- Choosing ---- */

static uint64_t time_of(const struct ph_candidate *candidate)
{
    return ph_time_earliest(candidate->event ? candidate->event->earliest
                                             : candidate->thread->deadline);
}

static bool goes_before(const struct ph_candidate *a, const struct ph_candidate *b)
{
    return a->rank != b->rank ? a->rank < b->rank : a->rank == BY_TIME && time_of(a) < time_of(b);
}

static struct ph_description name_of(const struct ph_candidate *candidate)
{
    struct ph_description description = {"the loop's next callback"};
    const struct ph_loop *loop =
        candidate->thread ? candidate->thread->loop : ph_current_thread->loop;
    if (candidate->type == PH_CANDIDATE_EVENT)
        return candidate->event->description ? *candidate->event->description
                                             : ph_describe_task(loop, candidate->event->task);
    if (candidate->type == PH_CANDIDATE_SLEEP && loop)
        return ph_next_timer(loop) ? ph_describe_task(loop, ph_next_timer(loop))
                                   : (struct ph_description){"the next frame"};
    if (candidate->type == PH_CANDIDATE_CONTINUE && !ph_list_empty(&loop->immediate_queue))
        return ph_describe_task(loop, ph_task_of(loop->immediate_queue.next));
    if (candidate->type == PH_CANDIDATE_THREAD && candidate->thread)
        snprintf(description.text, sizeof(description.text),
                 candidate->thread->number ? "worker %u" : "the main thread",
                 candidate->thread->number);
    return description;
}

static const char *verb_of(const struct ph_candidate *candidate)
{
    if (candidate->type == PH_CANDIDATE_EVENT)
        return candidate->event->socket || candidate->event->description ? "arrived" : "finished";
    return candidate->type == PH_CANDIDATE_SLEEP ? "fired" : "ran";
}

/* The first may be a leftover that does not matter, so the next few that were passed are named. */
static void explain_departure(const struct ph_candidate *all, unsigned chosen)
{
    struct ph_buffer others = {0};
    bool of_events = all->type == PH_CANDIDATE_EVENT && all[chosen].type == PH_CANDIDATE_EVENT;
    for (unsigned i = 1, named = 0; of_events && i < chosen && named < OTHERS_NAMED; i++) {
        if (all[i].type != PH_CANDIDATE_EVENT || all[i].rank > all[chosen].rank)
            continue;
        PH_BUFFER_TEXTS(&others, name_of(&all[i]).text, " and ");
        named++;
    }
    ph_explain_choice("%s %s before %s%s %s", name_of(&all[chosen]).text, verb_of(&all[chosen]),
                      others.bytes ? others.bytes : "", name_of(all).text, verb_of(all));
    ph_buffer_free(&others);
}

/* A slow event loses to later timers without a departure, and one of those may be what matters. */
static void explain_slowness(struct ph_candidates *candidates, unsigned chosen)
{
    const struct ph_candidate *all = candidates->all;
    for (unsigned i = 0; !chosen && all->type == PH_CANDIDATE_SLEEP && i < candidates->count; i++)
        if (all[i].event && all[i].event->told_in)
            ph_explain_also_lost_to(all[i].event->told_in, name_of(all).text);
    if (chosen && all->event)
        all->event->told_in = ph_explanation_count();
}

struct ph_candidate ph_candidates_choose(struct ph_candidates *candidates, bool forced)
{
    struct ph_candidate *all = candidates->all;
    uint32_t chains[PH_MAX_OPTIONS];
    unsigned ordinary = 0;
    for (unsigned i = 1; i < candidates->count; i++)
        if (goes_before(&all[i], &all[ordinary]))
            ordinary = i;
    struct ph_candidate first = all[ordinary];
    memmove(all + 1, all, ordinary * sizeof(*all));
    all[0] = first;
    for (unsigned i = 0; i < candidates->count; i++)
        chains[i] = all[i].type == PH_CANDIDATE_EVENT ? all[i].event->chain
                    : all[i].type == PH_CANDIDATE_THREAD
                        ? CHAIN_OF_THE_LOOP + 1 + all[i].thread->number
                    : all[i].type == PH_CANDIDATE_SLEEP ? CHAIN_OF_TIMERS
                                                        : CHAIN_OF_THE_LOOP;

    unsigned chosen = forced ? 0 : ph_decide(candidates->count, chains);
    if (!forced && candidates->count > 1)
        ph_steps_note_choice(all[chosen].type == PH_CANDIDATE_EVENT ? PH_KIND_OF_EVENT
                                                                    : PH_KIND_OF_TURN);
    if (chosen && ph_current_run->explains)
        explain_departure(all, chosen);
    if (ph_current_run->explains)
        explain_slowness(candidates, chosen);
    /* What has been overtaken once stays slow, so that one departure can make it very late. */
    if (chosen && first.type == PH_CANDIDATE_EVENT)
        first.event->held = true;
    if (chosen && first.type == PH_CANDIDATE_THREAD)
        first.thread->held = true;
    for (unsigned i = 0; all[chosen].type == PH_CANDIDATE_CONTINUE && i < candidates->count; i++) {
        if (all[i].type == PH_CANDIDATE_EVENT)
            all[i].event->passed++;
        else if (all[i].type == PH_CANDIDATE_THREAD)
            all[i].thread->passed++;
    }
    return all[chosen];
}
