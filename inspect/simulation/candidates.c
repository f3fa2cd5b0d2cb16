#include "inspect/simulation/candidates.h"

#include <poll.h>
#include <stdio.h>

#include "inspect/simulation/symbolic_time.h"

enum {
    PATIENCE = 64, /* polls that an event may be passed over by an ordinary run */
    OWN_OPTIONS = 32,
    CHAIN_OF_TIMERS = 0,
    CHAIN_OF_THE_LOOP = 1,
};

enum rank { RIPE, GOING_ON, AWAITED, BY_TIME, SLOW };

/* ---- Offering ---- */

static void offer(struct ph_options *options, struct ph_option option)
{
    if (options->count < PH_MOST_OPTIONS)
        options->all[options->count++] = option;
    else
        ph_trial->gaps |= PH_GAP_CHOICES;
}

void ph_offer_going_on(struct ph_options *options)
{
    offer(options, (struct ph_option){PH_OPTION_GO_ON, .rank = GOING_ON});
}

bool ph_options_full(const struct ph_options *options)
{
    bool full = options->count >= PH_MOST_OPTIONS - OWN_OPTIONS;
    ph_trial->gaps |= full ? PH_GAP_CHOICES : 0;
    return full;
}

bool ph_event_has_begun(const struct ph_outside *event)
{
    return !ph_instants_possible(ph_instants_now() + 1, event->earliest);
}

bool ph_event_is_overdue(const struct ph_outside *event)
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

void ph_offer_event(struct ph_options *options, struct ph_outside *event)
{
    bool old = ph_instants_peek() >= event->born + PH_MS;
    bool ripe = ph_event_has_begun(event) &&
                (event->passed >= PATIENCE || (!event->held && (event->prompt || old)));
    int rank = ripe ? RIPE : event->held ? SLOW : ph_event_has_begun(event) ? AWAITED : BY_TIME;
    if (!was_offered_this_place(event) || ripe || ph_event_is_overdue(event))
        offer(options, (struct ph_option){PH_OPTION_EVENT, event, .rank = rank});
}

static bool wants_turn(struct ph_turn *turn)
{
    if (turn->blocked || turn->paused)
        return !turn->blocked && !turn->deadline;
    bool wants = !turn->polling || !turn->deadline || turn->loop->poller.woken;
    PH_EACH_EVENT (event)
        if (wants || event->turn == turn)
            return true;
    if (!wants && turn->loop->poller.watching) {
        turn->fd = turn->fd ? turn->fd : ph_loop_fd(turn->loop);
        wants = poll(&(struct pollfd){.fd = turn->fd, .events = POLLIN}, 1, 0) > 0;
    }
    return wants;
}

/* The main thread is never slow, as that would be more than jitter. */
void ph_offer_threads(struct ph_options *options)
{
    PH_EACH_TURN (turn) {
        if (turn == ph_turn || !wants_turn(turn)) {
            turn->latest = 0;
            continue;
        }
        if (!turn->latest)
            turn->latest = ph_instants_now() + (turn->number ? ph_latency() : 0) + 1;
        int rank = turn->passed >= PATIENCE ? RIPE : turn->held ? SLOW : AWAITED;
        offer(options, (struct ph_option){PH_OPTION_THREAD, .turn = turn, .rank = rank});
    }
}

bool ph_stays_in_time(uint64_t instant, bool require)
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
    PH_EACH_TURN (turn) {
        possible &= !turn->latest || ph_instants_possible(instant, turn->latest);
        if (require && turn->latest)
            ph_instants_require(instant, turn->latest);
    }
    return possible;
}

bool ph_turn_is_asleep(const struct ph_turn *turn)
{
    return (turn->polling || turn->paused) && !turn->blocked && turn->deadline &&
           turn->deadline != PH_NEVER;
}

void ph_offer_sleep(struct ph_options *options)
{
    struct ph_turn *first = NULL;
    PH_EACH_TURN (turn)
        if (ph_turn_is_asleep(turn) &&
            (!first || !ph_sealed_instants.not_after(first->deadline, turn->deadline)))
            first = turn;
    if (first && (!options->count || ph_stays_in_time(first->deadline, false)))
        offer(options, (struct ph_option){PH_OPTION_SLEEP, .turn = first, .rank = BY_TIME});
}

/* ---- Choosing ---- */

static uint64_t time_of(const struct ph_option *option)
{
    return ph_sealed_instants.earliest(option->event ? option->event->earliest
                                                     : option->turn->deadline);
}

static bool goes_before(const struct ph_option *a, const struct ph_option *b)
{
    return a->rank != b->rank ? a->rank < b->rank : a->rank == BY_TIME && time_of(a) < time_of(b);
}

static struct ph_phrase name_of(const struct ph_option *option)
{
    struct ph_phrase phrase = {"the loop's next callback"};
    const struct ph_loop *loop = option->turn ? option->turn->loop : ph_turn->loop;
    if (option->type == PH_OPTION_EVENT)
        return option->event->phrase ? *option->event->phrase
                                     : ph_phrase_for(loop, option->event->task);
    if (option->type == PH_OPTION_SLEEP && loop)
        return ph_next_timer(loop) ? ph_phrase_for(loop, ph_next_timer(loop))
                                   : (struct ph_phrase){"the next frame"};
    if (option->type == PH_OPTION_GO_ON && !ph_list_empty(&loop->immediate_queue))
        return ph_phrase_for(loop, ph_task_of(loop->immediate_queue.next));
    if (option->type == PH_OPTION_THREAD && option->turn)
        snprintf(phrase.text, sizeof(phrase.text),
                 option->turn->number ? "worker %u" : "the main thread", option->turn->number);
    return phrase;
}

static const char *verb_of(const struct ph_option *option)
{
    if (option->type == PH_OPTION_EVENT)
        return option->event->socket || option->event->phrase ? "arrived" : "finished";
    return option->type == PH_OPTION_SLEEP ? "fired" : "ran";
}

struct ph_option ph_options_choose(struct ph_options *options, bool forced)
{
    struct ph_option *all = options->all;
    uint32_t chains[PH_MOST_OPTIONS];
    unsigned ordinary = 0;
    for (unsigned i = 1; i < options->count; i++)
        if (goes_before(&all[i], &all[ordinary]))
            ordinary = i;
    struct ph_option first = all[ordinary];
    memmove(all + 1, all, ordinary * sizeof(*all));
    all[0] = first;
    for (unsigned i = 0; i < options->count; i++)
        chains[i] = all[i].type == PH_OPTION_EVENT    ? all[i].event->chain
                    : all[i].type == PH_OPTION_THREAD ? CHAIN_OF_THE_LOOP + 1 + all[i].turn->number
                    : all[i].type == PH_OPTION_SLEEP  ? CHAIN_OF_TIMERS
                                                      : CHAIN_OF_THE_LOOP;

    unsigned chosen = forced ? 0 : ph_decide(options->count, chains);
    if (chosen && ph_trial->explains)
        ph_tell("%s %s before %s %s", name_of(&all[chosen]).text, verb_of(&all[chosen]),
                name_of(&first).text, verb_of(&first));
    /* What has been overtaken once stays slow, so that one departure can make it very late. */
    if (chosen && first.type == PH_OPTION_EVENT)
        first.event->held = true;
    if (chosen && first.type == PH_OPTION_THREAD)
        first.turn->held = true;
    for (unsigned i = 0; all[chosen].type == PH_OPTION_GO_ON && i < options->count; i++) {
        if (all[i].type == PH_OPTION_EVENT)
            all[i].event->passed++;
        else if (all[i].type == PH_OPTION_THREAD)
            all[i].turn->passed++;
    }
    return all[chosen];
}
