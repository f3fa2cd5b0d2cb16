/* Makes a failure as small as it can be: in its departures, and in how long anything takes. */
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/explore/failures.h"
#include "inspect/explore/tree.h"

enum {
    MAX_DROP_SHIFT = 3,     /* by which later choices may move when a departure is dropped */
    MAX_LATENCY_SHIFT = 30, /* and all of them when the latency changes */
    RUNS_FOR_FEWER = 1000,
    RUNS_FOR_A_LATENCY = 150,
    RUNS_FOR_A_GUESS = 6,
    RUNS_FACTOR = 3, /* by which that grows whenever it has missed a lower latency */
};

/* Runs in search of one failure. */
struct trial {
    const struct ph_failures *failures;
    uint64_t key;
    struct ph_fork_server server;
    bool stopped;                /* the time is up, or a run was refused */
    struct ph_schedule schedule; /* to run next */
};

static struct trial *begin_trial(const struct ph_failures *failures,
                                 const struct ph_failure *failure, uint64_t end)
{
    struct trial *trial = ph_search_checked(calloc(1, sizeof(*trial)));
    trial->failures = failures;
    trial->key = failure->key;
    trial->stopped = ph_read_clock(CLOCK_MONOTONIC) >= end ||
                     !ph_search_open_server(failures->search, &trial->server, NULL);
    trial->server.deadline = end;
    return trial;
}

static void end_trial(struct trial *trial)
{
    ph_fork_server_close(&trial->server);
    free(trial);
}

/* Runs the trial's schedule, and returns whether it has the failure. */
static bool fails(struct trial *trial)
{
    struct ph_fork_server *server = &trial->server;
    if (trial->stopped)
        return false;
    ph_fork_server_prepare(server, &trial->schedule, trial->failures->search->run_timeout)
        ->may_fork = true;
    trial->stopped = !ph_fork_server_run(server);
    if (trial->stopped || !server->status || server->run->diverged)
        return false;
    struct ph_search_outcome outcome = ph_search_outcome_of(server);
    ph_search_keep_run(&outcome, server);
    bool found =
        ph_failures_find_cause(trial->failures, &outcome, trial->key, &(struct ph_cause){0});
    ph_search_free_outcome(&outcome);
    return found;
}

/* Moves the departures from `first` on by 0, -1, 1, -2 and so on, as `turn` counts up. */
static bool shift(struct ph_schedule *schedule, uint32_t first, unsigned turn)
{
    uint32_t distance = (turn + 1) / 2, lowest = first ? schedule->departures[first - 1].at + 1 : 0;
    if (turn && (first == schedule->count ||
                 (turn % 2 && schedule->departures[first].at < lowest + distance)))
        return false;
    for (uint32_t i = first; i < schedule->count; i++)
        schedule->departures[i].at += turn % 2 ? -distance : distance;
    return true;
}

enum finding { FOUND, ABSENT, UNDECIDED };

/* Goes through the schedules of at most `depth` departures, the simplest first. */
static enum finding search_to_depth(struct trial *trial, uint32_t depth, bool reduces,
                                    unsigned runs)
{
    struct ph_tree *tree = ph_search_checked(calloc(1, sizeof(*tree)));
    tree->reduces = reduces;
    tree->max_depth = depth;
    tree->shards = 1;
    struct ph_tree_node *parent = NULL;
    enum finding finding = UNDECIDED;
    trial->schedule.count = 0;
    while (finding == UNDECIDED && runs--) {
        finding = fails(trial) ? FOUND : UNDECIDED;
        if (finding == FOUND || trial->stopped)
            break;
        ph_tree_add(tree, parent, trial->server.run);
        if (!(parent = ph_tree_take(tree, &trial->schedule)))
            finding = ABSENT;
    }
    if (parent)
        ph_tree_abandon(tree, parent);
    ph_tree_free(tree);
    free(tree);
    return finding;
}

/* ---- Fewer departures ---- */

static bool adopt(struct trial *trial, struct ph_failure *failure)
{
    struct ph_search_outcome *outcome = ph_search_file(trial->failures->search, &trial->server);
    trial->stopped |= !outcome;
    failure->outcome = outcome ? outcome : failure->outcome;
    return outcome;
}

static bool drop(struct trial *trial, struct ph_failure *failure, uint32_t first, uint32_t count)
{
    struct ph_schedule *schedule = &trial->schedule;
    for (unsigned turn = 0; turn <= 2 * MAX_DROP_SHIFT; turn++) {
        ph_schedule_copy(schedule, failure->outcome->schedule);
        schedule->count -= count;
        memmove(&schedule->departures[first], &schedule->departures[first + count],
                (schedule->count - first) * sizeof(*schedule->departures));
        if (shift(schedule, first, turn) && fails(trial))
            return adopt(trial, failure);
        if (count > 2)
            break;
    }
    return false;
}

/* Drops runs of departures, the longest and last first, until not even one can go. */
static void drop_departures(struct trial *trial, struct ph_failure *failure)
{
    for (uint32_t length = failure->outcome->schedule->count; length && !trial->stopped;) {
        bool dropped = false;
        for (uint32_t end = failure->outcome->schedule->count; end >= length; end -= length) {
            dropped |= drop(trial, failure, end - length, length);
            end = MAX(MIN(end, failure->outcome->schedule->count + length), length);
        }
        length = length > 1 ? length / 2 : dropped;
    }
}

void ph_failure_shrink(const struct ph_failures *failures, struct ph_failure *failure, uint64_t end)
{
    const struct ph_search *search = failures->search;
    uint32_t proved = search->shards == 1 ? search->depth + 1 : 0;
    if ((failure->is_simplest = failure->outcome->schedule->count <= proved))
        return;
    struct trial *trial = begin_trial(failures, failure, end);
    drop_departures(trial, failure);
    failure->is_simplest = failure->outcome->schedule->count <= proved;
    if (!failure->is_simplest) {
        ph_schedule_copy(&trial->schedule, &search->settings);
        enum finding finding =
            search_to_depth(trial, failure->outcome->schedule->count - 1, false, RUNS_FOR_FEWER);
        failure->is_simplest = finding == FOUND ? adopt(trial, failure) : finding == ABSENT;
    }
    end_trial(trial);
}

/* ---- A shorter delay ---- */

/* The known schedule may fit as it is, or but for the choices that a lower latency takes away. */
static enum finding find_at_latency(struct trial *trial, const struct ph_schedule *known,
                                    uint32_t latency, unsigned runs)
{
    for (unsigned turn = 0; turn <= MIN(MAX_LATENCY_SHIFT, runs); turn++) {
        ph_schedule_copy(&trial->schedule, known);
        trial->schedule.latency = latency;
        if (shift(&trial->schedule, 0, turn) && fails(trial))
            return FOUND;
        if (turn / 2 > MAX(known->departures[0].at, MAX_DROP_SHIFT))
            break;
    }
    if (search_to_depth(trial, known->count + 1, true, runs) == FOUND)
        return FOUND;
    return trial->stopped ? UNDECIDED : ABSENT;
}

struct measurement {
    const struct ph_failures *failures;
    const struct ph_failure *failure;
    uint64_t end;
    uint32_t enough;          /* the lowest latency at which the failure has been found */
    struct ph_schedule known; /* and how */
};

static enum finding try_latency(struct measurement *measurement, uint32_t latency, unsigned runs)
{
    /* A run has used the latency by the time that others are forked from it. */
    struct trial *trial =
        begin_trial(measurement->failures, measurement->failure, measurement->end);
    enum finding finding = find_at_latency(trial, &measurement->known, latency, runs);
    if (finding == FOUND)
        measurement->enough = latency;
    if (finding == FOUND && trial->schedule.count)
        ph_schedule_copy(&measurement->known, &trial->schedule);
    end_trial(trial);
    return finding;
}

/* Returns false if the time is up. */
static bool bisect(struct measurement *measurement, uint32_t low, unsigned runs)
{
    while (low < measurement->enough) {
        uint32_t middle = low + (measurement->enough - low) / 2;
        enum finding finding = try_latency(measurement, middle, runs);
        if (finding == UNDECIDED)
            return false;
        low = finding == ABSENT ? middle + 1 : low;
    }
    return true;
}

/*
 * To find the failure takes a few runs, and to rule it out takes many. So short searches go down
 * as far as they can, and only the latency just below that gets a long one. The first guess is what
 * the known schedule waited, which is most often the answer.
 */
void ph_failure_measure_delay(const struct ph_failures *failures, struct ph_failure *failure,
                              uint64_t end)
{
    const struct ph_schedule *schedule = failure->outcome->schedule;
    if (!schedule->count)
        return;
    struct measurement *measurement = ph_search_checked(malloc(sizeof(*measurement)));
    *measurement = (struct measurement){failures, failure, end, .enough = schedule->latency};
    ph_schedule_copy(&measurement->known, schedule);
    uint64_t waited = failure->outcome->longest_wait / PH_MS;
    unsigned runs = RUNS_FOR_A_GUESS;
    enum finding below = FOUND;
    if (waited < measurement->enough && try_latency(measurement, (uint32_t)waited, runs) == ABSENT)
        bisect(measurement, (uint32_t)waited + 1, runs);
    while (measurement->enough && below == FOUND) {
        below = try_latency(measurement, measurement->enough - 1, RUNS_FOR_A_LATENCY);
        if (below == FOUND && !bisect(measurement, 0, runs))
            below = UNDECIDED;
        runs = MIN(RUNS_FACTOR * runs, RUNS_FOR_A_LATENCY);
    }
    failure->delay = measurement->enough;
    failure->delay_is = below != UNDECIDED                   ? PH_DELAY_SHORTEST
                        : failure->delay < schedule->latency ? PH_DELAY_SUFFICES
                                                             : PH_DELAY_UNKNOWN;
    free(measurement);
}
