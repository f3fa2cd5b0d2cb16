#include "inspect/simulation/reduction/states.h"

#include <stdlib.h>

#include "inspect/simulation/clock_readings.h"
#include "inspect/simulation/io_events.h"
#include "inspect/simulation/reduction/file_uses.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/reduction/steps.h"
#include "inspect/simulation/symbolic_time.h"

enum { MAX_TIMES = 24 };

struct description {
    uint64_t key;
    unsigned count; /* may pass MAX_TIMES */
    struct time {
        uint64_t name, value;
        bool is_limit; /* a later one allows all that an earlier one does */
    } times[MAX_TIMES];
};

enum { NOW, CACHED_NOW, POLL_DEADLINE, WAKE, LOWEST, START, LAST_READING };

static void add_time(struct description *state, uint64_t name, uint64_t value, bool is_limit)
{
    if (value == PH_NEVER)
        return;
    state->key += ph_mix(name + is_limit);
    if (state->count++ < MAX_TIMES)
        state->times[state->count - 1] = (struct time){name, value, is_limit};
}

static uint64_t hash_queue(uint64_t hash, const struct ph_link *queue)
{
    for (struct ph_link *at = queue->next; at != queue; at = at->next)
        hash = ph_stir_in(hash, ph_steps_name_of(ph_task_of(at)));
    return ph_mix(hash);
}

static void add_timers(struct description *state, const struct ph_timers *timers)
{
    const struct ph_timer_store *store = &timers->store;
    add_time(state, ph_mix(CACHED_NOW), timers->now, false);
    add_time(state, ph_mix(WAKE), timers->wake, false);
    add_time(state, ph_mix(LOWEST), timers->lowest, false);
    for (uint32_t i = 0; i < store->count && state->count <= MAX_TIMES; i++) {
        const struct ph_timer_slot *slot = &store->heap[i];
        uint64_t name = slot->list->duration;
        /* Of two lists that expire together, the older goes first. */
        for (uint32_t j = 0; j < store->count; j++)
            name += store->heap[j].order < slot->order;
        add_time(state, name = ph_mix(name), slot->expiry, false);
        const struct ph_link *list = &slot->list->timers;
        for (struct ph_link *at = list->next; at != list && state->count <= MAX_TIMES;
             at = at->next)
            add_time(state, name = ph_stir_in(name, ph_steps_name_of(ph_task_of(at))),
                     ph_timer_of(at)->deadline, false);
    }
}

static void add_events(struct description *state)
{
    PH_EACH_IO_EVENT (event) {
        if (state->count > MAX_TIMES)
            break;
        uint64_t name = event->task ? ph_steps_name_of(event->task)
                                    : ph_steps_name(event->cause, event->ordinal);
        add_time(state, name, event->latest, !event->delay);
        if (event->work)
            state->key += ph_stir_in(name, ph_effect_hash(&event->effect));
    }
}

static int compare_names(const void *a, const void *b)
{
    uint64_t x = ((const struct time *)a)->name, y = ((const struct time *)b)->name;
    return (x > y) - (x < y);
}

static void write_out(struct description *state)
{
    struct ph_sim_run *run = ph_current_run;
    unsigned count = state->count;
    size_t words = PH_STATE_WORDS + (size_t)count * count;
    if (count > MAX_TIMES || run->state_words + words > PH_COUNT(run->states))
        return;
    struct ph_sim_state *out = (void *)&run->states[run->state_words];
    *out = (struct ph_sim_state){state->key, run->choice_count, count * count};
    run->state_words += words;
    qsort(state->times, count, sizeof(*state->times), compare_names);
    for (unsigned a = 0; a < count; a++)
        for (unsigned b = 0; b < count; b++)
            out->bounds[a * count + b] =
                state->times[b].is_limit
                    ? 0
                    : ph_time_most_after(state->times[a].value, state->times[b].value);
}

void ph_states_note(const struct ph_loop *loop, uint64_t deadline)
{
    if (!ph_choices_are_searched() || !ph_steps_pause())
        return;
    struct description state;
    const struct ph_link *queues[] = {&loop->immediate_queue, &loop->pending_queue,
                                      &loop->close_queue, &loop->ready, &loop->late};
    uint64_t key = ph_stir_in(ph_history.hash, ph_file_uses_hash()), last_reading;
    key = ph_stir_in(key, ph_time_peek() / PH_MS);
    key = ph_stir_in(key, ph_readings_state(&last_reading));
    key = ph_stir_in(key, ph_choices_window_state());
    key = ph_stir_in(key, (loop->iteration == 1) << 2 | !deadline << 1 | !!loop->poller.woken);
    for (size_t i = 0; i < PH_COUNT(queues); i++)
        key = hash_queue(key, queues[i]);
    state.key = key;
    state.count = 0;
    add_time(&state, ph_mix(NOW), ph_time_now(), false);
    add_time(&state, ph_mix(POLL_DEADLINE), deadline ? deadline : PH_NEVER, false);
    add_time(&state, ph_mix(START), last_reading == PH_NEVER ? PH_NEVER : 0, false);
    add_time(&state, ph_mix(LAST_READING), last_reading, false);
    add_timers(&state, &loop->timers);
    add_events(&state);
    write_out(&state);
}
