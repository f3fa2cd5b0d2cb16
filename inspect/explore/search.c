#include "inspect/explore/search.h"

#include <err.h>
#include <poll.h>
#include <sched.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#define FIRST_RUN_TIMEOUT (10 * PH_SECOND)
#define SHORTEST_RUN_TIMEOUT (2 * PH_SECOND)
#define PROGRESS_PERIOD (PH_SECOND / 10)
#define SIMPLIFYING_TIME (3 * PH_SECOND)

enum {
    MOST_LANES = 64,
    SHARED_DEPTH = 2, /* every shard runs the schedules with fewer departures, to find its own */
    FEWEST_WARMED =
        32, /* for fewer schedules, the trial of a warm start costs more than it saves */
    FRONTIER_BYTES = 512 << 20,
};

/* A schedule that has been run, and where it could have gone otherwise. */
struct node {
    struct node *next;
    uint32_t count, first_choice, choice_count;
    uint32_t choice, option; /* the last child taken */
    uint8_t *options;
    struct ph_departure departures[];
};

struct state {
    struct ph_search *search;
    struct ph_lane lanes[MOST_LANES];
    bool busy[MOST_LANES];
    unsigned lane_count, busy_count;
    struct node *first, **last; /* the frontier, fewest departures first */
    size_t frontier_bytes;
    void *index; /* a tsearch() tree of the outcomes' numbers */
    uint32_t length;
    uint64_t began, shuffles;
};

static uint64_t real_now(void)
{
    return ph_read_clock(CLOCK_MONOTONIC);
}

static void *checked(void *memory)
{
    if (!memory)
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

/* ---- Outcomes ---- */

static struct ph_outcome outcome_of(const struct ph_lane *lane)
{
    return (struct ph_outcome){.output = ph_lane_output(lane, 1),
                               .status = lane->status,
                               .signal = lane->signal,
                               .endless = lane->run->ending == PH_ENDLESS};
}

/* Where a run that never ends is cut off is no part of its outcome. */
static int compare_outcomes(const void *first, const void *second)
{
    const struct ph_outcome *a = first, *b = second;
    if (a->status != b->status || a->endless != b->endless)
        return a->status != b->status ? a->status - b->status : a->endless - b->endless;
    enum { ENDLESS_PREFIX = 256 };
    size_t a_size = a->endless ? MIN(a->output.size, ENDLESS_PREFIX) : a->output.size;
    size_t b_size = b->endless ? MIN(b->output.size, ENDLESS_PREFIX) : b->output.size;
    return a_size != b_size ? (a_size < b_size ? -1 : 1)
                            : memcmp(a->output.bytes, b->output.bytes, a_size);
}

static void keep_schedule(struct ph_outcome *outcome, const struct ph_lane *lane)
{
    const struct ph_schedule *schedule = &lane->run->schedule;
    free(outcome->errors.bytes);
    outcome->errors = ph_lane_output(lane, 2);
    outcome->schedule = checked(realloc(outcome->schedule, sizeof(*schedule)));
    ph_schedule_copy(outcome->schedule, schedule);
}

static void record(struct state *state, const struct ph_lane *lane)
{
    struct ph_search *search = state->search;
    struct ph_outcome *fresh = &search->outcomes[search->outcome_count];
    *fresh = outcome_of(lane);
    struct ph_outcome *outcome =
        *(struct ph_outcome **)checked(tsearch(fresh, &state->index, compare_outcomes));
    const struct ph_schedule *schedule = &lane->run->schedule, *known = outcome->schedule;
    /* Lanes finish in any order, and the report should not depend on it. */
    if (!known || schedule->count < known->count ||
        (schedule->count == known->count && !lane->run->shuffle &&
         memcmp(schedule->departures, known->departures,
                known->count * sizeof(*known->departures)) < 0)) {
        keep_schedule(outcome, lane);
        outcome->shuffled = lane->run->shuffle;
    }
    outcome->count++;
    search->schedules++;
    search->random_schedules += lane->run->shuffle != 0;
    if (outcome != fresh) {
        free(fresh->output.bytes);
        return;
    }
    search->outcome_count++;
    search->kept_bytes += outcome->output.size + outcome->errors.size;
    if (outcome->status && !search->failure_count++)
        search->first_failure = real_now() - state->began;
}

/* ---- The frontier ---- */

static bool is_ours(const struct ph_search *search, const struct ph_schedule *schedule)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < MIN(schedule->count, SHARED_DEPTH); i++)
        hash = ph_mix(hash ^
                      ((uint64_t)schedule->departures[i].at << 8 | schedule->departures[i].option));
    return hash % search->shards == search->shard;
}

static void expand(struct state *state, const struct ph_trial *run)
{
    const struct ph_schedule *schedule = &run->schedule;
    uint32_t first = schedule->count ? schedule->departures[schedule->count - 1].at + 1 : 0;
    uint32_t end = run->choice_count;
    while (end > first && run->options[end - 1] < 2)
        end--;
    size_t head = sizeof(struct node) + schedule->count * sizeof(struct ph_departure);
    if (end <= first)
        return;
    if (schedule->count == PH_MOST_DEPARTURES || state->frontier_bytes > FRONTIER_BYTES) {
        state->search->gaps |= PH_GAP_CHOICES;
        return;
    }
    struct node *node = checked(malloc(head + end - first));
    *node = (struct node){.count = schedule->count,
                          .first_choice = first,
                          .choice_count = end - first,
                          .options = (uint8_t *)node + head};
    memcpy(node->departures, schedule->departures, head - sizeof(*node));
    memcpy(node->options, run->options + first, end - first);
    state->frontier_bytes += end - first + head;
    *state->last = node;
    state->last = &node->next;
}

static void drop_first(struct state *state)
{
    struct node *node = state->first;
    state->frontier_bytes -= (size_t)(node->options - (uint8_t *)node) + node->choice_count;
    if (!(state->first = node->next))
        state->last = &state->first;
    free(node);
}

/* Fills in the next schedule of the frontier, or returns false. */
static bool take_next(struct state *state, struct ph_schedule *schedule)
{
    for (struct node *node; (node = state->first);) {
        if (node->choice == node->choice_count) {
            drop_first(state);
        } else if (++node->option >= node->options[node->choice]) {
            node->choice++;
            node->option = 0;
        } else {
            memcpy(schedule->departures, node->departures, node->count * sizeof(*node->departures));
            schedule->departures[node->count] =
                (struct ph_departure){node->first_choice + node->choice, node->option};
            state->search->depth = schedule->count = node->count + 1;
            if (schedule->count != SHARED_DEPTH || is_ours(state->search, schedule))
                return true;
        }
    }
    return false;
}

/* ---- Running ---- */

static bool finish(struct ph_search *search, struct ph_lane *lane)
{
    if (ph_lane_finish(lane))
        return true;
    if (!ph_interrupted)
        snprintf(search->refusal, sizeof(search->refusal), "%.511s", lane->run->story);
    return false;
}

static bool open_lane(struct ph_search *search, struct ph_lane *lane, const struct ph_trial *warm)
{
    int error = ph_lane_open(lane, search->seal, &search->settings, warm);
    if (error)
        snprintf(search->refusal, sizeof(search->refusal), "cannot start a run: %s",
                 strerror(-error));
    return !error;
}

static bool run_once(struct ph_search *search, struct ph_lane *lane,
                     const struct ph_schedule *schedule, bool explains)
{
    ph_lane_prepare(lane, schedule, search->run_timeout)->explains = explains;
    ph_lane_start(lane);
    return finish(search, lane);
}

static bool gives(const struct ph_lane *lane, const struct ph_outcome *wanted)
{
    struct ph_outcome outcome = outcome_of(lane);
    bool same = compare_outcomes(&outcome, wanted) == 0 && !lane->run->misfit;
    free(outcome.output.bytes);
    return same;
}

static void take_result(struct state *state, const struct ph_lane *lane)
{
    const struct ph_trial *run = lane->run;
    state->search->gaps |= run->gaps | (run->misfit ? PH_GAP_LIVE : 0);
    state->length = MAX(state->length, MIN(run->choice_count, 2 * state->length + 1));
    if (run->shuffle || is_ours(state->search, &run->schedule))
        record(state, lane);
    if (!run->shuffle)
        expand(state, run);
}

static unsigned count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

/* The ordinary run shows which modules to load ahead, as long as that changes nothing. */
static bool open_lanes(struct state *state, const struct ph_lane *cold)
{
    struct ph_search *search = state->search;
    const struct ph_trial *warm = search->seal->live ? NULL : cold->run;
    bool few = search->most_schedules && search->most_schedules < FEWEST_WARMED;
    if (warm && cold->run->ending == PH_ENDED && !few) {
        struct ph_lane *trial = &state->lanes[0];
        if (!open_lane(search, trial, warm) || !run_once(search, trial, &search->settings, false))
            return false;
        struct ph_outcome outcome = outcome_of(cold);
        if (gives(trial, &outcome) &&
            trial->run->schedule.fingerprint == warm->schedule.fingerprint)
            state->lane_count = 1;
        else
            ph_lane_close(trial);
        free(outcome.output.bytes);
    }
    warm = state->lane_count ? warm : NULL;
    /* One more than there are cores, as each lane is idle while its result is read. */
    for (unsigned wanted = MIN(count_cores() + 1, MOST_LANES); state->lane_count < wanted;
         state->lane_count++)
        if (!open_lane(search, &state->lanes[state->lane_count], warm))
            return false;
    return true;
}

static void start_runs(struct state *state)
{
    struct ph_search *search = state->search;
    bool shuffles = !search->most_schedules && search->elapsed > search->budget / 2;
    for (unsigned i = 0; i < state->lane_count && state->first; i++) {
        if (state->busy[i] || (search->most_schedules &&
                               search->schedules + state->busy_count >= search->most_schedules))
            continue;
        struct ph_trial *run =
            ph_lane_prepare(&state->lanes[i], &search->settings, search->run_timeout);
        if (shuffles) {
            run->shuffle =
                ph_mix(state->shuffles++ * search->shards + search->shard) ^ search->settings.seed;
            run->length = state->length;
        } else if (!take_next(state, &run->schedule)) {
            break;
        }
        ph_lane_start(&state->lanes[i]);
        state->busy[i] = true;
        state->busy_count++;
    }
}

static bool collect_runs(struct state *state)
{
    struct pollfd fds[MOST_LANES];
    for (unsigned i = 0; i < state->lane_count; i++)
        fds[i] =
            (struct pollfd){.fd = state->busy[i] ? state->lanes[i].socket : -1, .events = POLLIN};
    poll(fds, state->lane_count, PROGRESS_PERIOD / PH_MS);
    for (unsigned i = 0; i < state->lane_count && !ph_search_full(state->search); i++) {
        if (!fds[i].revents)
            continue;
        if (!finish(state->search, &state->lanes[i]))
            return false;
        state->busy[i] = false;
        state->busy_count--;
        take_result(state, &state->lanes[i]);
    }
    return !ph_interrupted;
}

static bool may_go_on(const struct ph_search *search)
{
    return search->elapsed < search->budget && !ph_search_full(search) &&
           (!search->most_schedules ||
            (search->schedules < search->most_schedules && search->outcome_count < 2));
}

static void explore(struct state *state)
{
    struct ph_search *search = state->search;
    for (uint64_t shown = 0; start_runs(state), state->busy_count;) {
        bool fine = collect_runs(state);
        search->elapsed = real_now() - state->began;
        if (!fine || (!may_go_on(search) && (state->first || state->busy_count)))
            return;
        if (search->progress && search->elapsed - shown >= PROGRESS_PERIOD) {
            shown = search->elapsed;
            search->progress(search);
        }
    }
    search->exhausted = true;
}

static void leave_outcome(void *outcome)
{
    (void)outcome;
}

void ph_search_run(struct ph_search *search)
{
    struct state state = {.search = search, .last = &state.first, .began = real_now()};
    struct ph_lane cold;
    search->outcomes = checked(calloc(PH_MOST_OUTCOMES + 1, sizeof(*search->outcomes)));
    search->run_timeout = FIRST_RUN_TIMEOUT;
    if (open_lane(search, &cold, NULL) && run_once(search, &cold, &search->settings, false)) {
        /* A run that takes ten times as long as the ordinary one is taken to hang. */
        search->elapsed = real_now() - state.began;
        search->run_timeout = cold.run->timed_out ? SHORTEST_RUN_TIMEOUT
                                                  : MAX(10 * search->elapsed, SHORTEST_RUN_TIMEOUT);
        state.length = cold.run->choice_count;
        take_result(&state, &cold);
        if (!state.first || open_lanes(&state, &cold))
            explore(&state);
    }
    search->elapsed = real_now() - state.began;
    ph_lane_close(&cold);
    for (unsigned i = 0; i < MOST_LANES; i++)
        ph_lane_close(&state.lanes[i]);
    while (state.first)
        drop_first(&state);
    tdestroy(state.index, leave_outcome);
}

/* Drops one departure at a time, last first, as long as the outcome stays the same. */
static void simplify(struct ph_search *search, struct ph_lane *lane, struct ph_outcome *outcome)
{
    struct ph_schedule *trial = checked(malloc(sizeof(*trial)));
    uint64_t end = real_now() + SIMPLIFYING_TIME;
    for (uint32_t i = outcome->schedule->count; i-- && real_now() < end;) {
        ph_schedule_copy(trial, outcome->schedule);
        memmove(&trial->departures[i], &trial->departures[i + 1],
                (--trial->count - i) * sizeof(*trial->departures));
        if (!run_once(search, lane, trial, false))
            break;
        if (gives(lane, outcome))
            keep_schedule(outcome, lane);
    }
    free(trial);
}

void ph_search_explain(struct ph_search *search, struct ph_outcome *outcome)
{
    struct ph_lane lane;
    if (!outcome->schedule->count)
        return;
    if (open_lane(search, &lane, NULL)) {
        if (outcome->shuffled)
            simplify(search, &lane, outcome);
        if (run_once(search, &lane, outcome->schedule, true))
            outcome->story = checked(strdup(lane.run->story));
    }
    ph_lane_close(&lane);
}

void ph_search_free(struct ph_search *search)
{
    for (size_t i = 0; i < search->outcome_count; i++) {
        free(search->outcomes[i].output.bytes);
        free(search->outcomes[i].errors.bytes);
        free(search->outcomes[i].schedule);
        free(search->outcomes[i].story);
    }
    free(search->outcomes);
}
