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
    MAX_SERVERS = 64,
    SHARED_DEPTH = 2, /* every shard runs the schedules with fewer departures, to find its own */
    FEWEST_WARMED =
        32, /* for fewer schedules, the trial of a warm start costs more than it saves */
    FRONTIER_BYTES = 512 << 20,
};

/* A schedule that has been run, and where it could have gone otherwise. */
struct frontier_node {
    struct frontier_node *next;
    uint32_t count, first_choice, choice_count;
    uint32_t choice, option; /* the last child taken */
    uint8_t *options;
    struct ph_departure departures[];
};

struct searcher {
    struct ph_search *search;
    struct ph_fork_server servers[MAX_SERVERS];
    bool busy[MAX_SERVERS];
    unsigned server_count, busy_count;
    struct frontier_node *first, **last; /* the frontier, fewest departures first */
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

static struct ph_search_outcome outcome_of(const struct ph_fork_server *server)
{
    return (struct ph_search_outcome){.output = ph_fork_server_output(server, 1),
                                      .status = server->status,
                                      .signal = server->signal,
                                      .endless = server->run->ending == PH_ENDLESS};
}

/* Where a run that never ends is cut off is no part of its outcome. */
static int compare_outcomes(const void *first, const void *second)
{
    const struct ph_search_outcome *a = first, *b = second;
    if (a->status != b->status || a->endless != b->endless)
        return a->status != b->status ? a->status - b->status : a->endless - b->endless;
    enum { ENDLESS_PREFIX = 256 };
    size_t a_size = a->endless ? MIN(a->output.size, ENDLESS_PREFIX) : a->output.size;
    size_t b_size = b->endless ? MIN(b->output.size, ENDLESS_PREFIX) : b->output.size;
    return a_size != b_size ? (a_size < b_size ? -1 : 1)
                            : memcmp(a->output.bytes, b->output.bytes, a_size);
}

static void keep_schedule(struct ph_search_outcome *outcome, const struct ph_fork_server *server)
{
    const struct ph_schedule *schedule = &server->run->schedule;
    free(outcome->errors.bytes);
    outcome->errors = ph_fork_server_output(server, 2);
    outcome->schedule = checked(realloc(outcome->schedule, sizeof(*schedule)));
    ph_schedule_copy(outcome->schedule, schedule);
}

static void record(struct searcher *searcher, const struct ph_fork_server *server)
{
    struct ph_search *search = searcher->search;
    struct ph_search_outcome *fresh = &search->outcomes[search->outcome_count];
    *fresh = outcome_of(server);
    struct ph_search_outcome *outcome =
        *(struct ph_search_outcome **)checked(tsearch(fresh, &searcher->index, compare_outcomes));
    const struct ph_schedule *schedule = &server->run->schedule, *known = outcome->schedule;
    /* Servers finish in any order, and the report should not depend on it. */
    if (!known || schedule->count < known->count ||
        (schedule->count == known->count && !server->run->shuffle &&
         memcmp(schedule->departures, known->departures,
                known->count * sizeof(*known->departures)) < 0)) {
        keep_schedule(outcome, server);
        outcome->shuffled = server->run->shuffle;
    }
    outcome->count++;
    search->schedules++;
    search->random_schedules += server->run->shuffle != 0;
    if (outcome != fresh) {
        free(fresh->output.bytes);
        return;
    }
    search->outcome_count++;
    search->kept_bytes += outcome->output.size + outcome->errors.size;
    if (outcome->status && !search->failure_count++)
        search->first_failure = real_now() - searcher->began;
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

static void expand(struct searcher *searcher, const struct ph_sim_run *run)
{
    const struct ph_schedule *schedule = &run->schedule;
    uint32_t first = schedule->count ? schedule->departures[schedule->count - 1].at + 1 : 0;
    uint32_t end = run->choice_count;
    while (end > first && run->options[end - 1] < 2)
        end--;
    size_t head = sizeof(struct frontier_node) + schedule->count * sizeof(struct ph_departure);
    if (end <= first)
        return;
    if (schedule->count == PH_MAX_DEPARTURES || searcher->frontier_bytes > FRONTIER_BYTES) {
        searcher->search->gaps |= PH_GAP_CHOICES;
        return;
    }
    struct frontier_node *frontier_node = checked(malloc(head + end - first));
    *frontier_node = (struct frontier_node){.count = schedule->count,
                                            .first_choice = first,
                                            .choice_count = end - first,
                                            .options = (uint8_t *)frontier_node + head};
    memcpy(frontier_node->departures, schedule->departures, head - sizeof(*frontier_node));
    memcpy(frontier_node->options, run->options + first, end - first);
    searcher->frontier_bytes += end - first + head;
    *searcher->last = frontier_node;
    searcher->last = &frontier_node->next;
}

static void drop_first(struct searcher *searcher)
{
    struct frontier_node *frontier_node = searcher->first;
    searcher->frontier_bytes -=
        (size_t)(frontier_node->options - (uint8_t *)frontier_node) + frontier_node->choice_count;
    if (!(searcher->first = frontier_node->next))
        searcher->last = &searcher->first;
    free(frontier_node);
}

/* Fills in the next schedule of the frontier, or returns false. */
static bool take_next(struct searcher *searcher, struct ph_schedule *schedule)
{
    for (struct frontier_node *frontier_node; (frontier_node = searcher->first);) {
        if (frontier_node->choice == frontier_node->choice_count) {
            drop_first(searcher);
        } else if (++frontier_node->option >= frontier_node->options[frontier_node->choice]) {
            frontier_node->choice++;
            frontier_node->option = 0;
        } else {
            memcpy(schedule->departures, frontier_node->departures,
                   frontier_node->count * sizeof(*frontier_node->departures));
            schedule->departures[frontier_node->count] = (struct ph_departure){
                frontier_node->first_choice + frontier_node->choice, frontier_node->option};
            searcher->search->depth = schedule->count = frontier_node->count + 1;
            if (schedule->count != SHARED_DEPTH || is_ours(searcher->search, schedule))
                return true;
        }
    }
    return false;
}

/* ---- Running ---- */

static bool finish(struct ph_search *search, struct ph_fork_server *server)
{
    if (ph_fork_server_finish(server))
        return true;
    if (!ph_interrupted)
        snprintf(search->refusal, sizeof(search->refusal), "%.511s", server->run->explanation);
    return false;
}

static bool open_server(struct ph_search *search, struct ph_fork_server *server,
                        const struct ph_sim_run *warm)
{
    int error = ph_fork_server_open(server, search->simulation, &search->settings, warm);
    if (error)
        snprintf(search->refusal, sizeof(search->refusal), "cannot start a run: %s",
                 strerror(-error));
    return !error;
}

static bool run_once(struct ph_search *search, struct ph_fork_server *server,
                     const struct ph_schedule *schedule, bool explains)
{
    ph_fork_server_prepare(server, schedule, search->run_timeout)->explains = explains;
    ph_fork_server_start(server);
    return finish(search, server);
}

static bool gives(const struct ph_fork_server *server, const struct ph_search_outcome *wanted)
{
    struct ph_search_outcome outcome = outcome_of(server);
    bool same = compare_outcomes(&outcome, wanted) == 0 && !server->run->diverged;
    free(outcome.output.bytes);
    return same;
}

static void take_result(struct searcher *searcher, const struct ph_fork_server *server)
{
    const struct ph_sim_run *run = server->run;
    searcher->search->gaps |= run->gaps | (run->diverged ? PH_GAP_LIVE : 0);
    searcher->length = MAX(searcher->length, MIN(run->choice_count, 2 * searcher->length + 1));
    if (run->shuffle || is_ours(searcher->search, &run->schedule))
        record(searcher, server);
    if (!run->shuffle)
        expand(searcher, run);
}

static unsigned count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

/* The ordinary run shows which modules to load ahead, as long as that changes nothing. */
static bool open_servers(struct searcher *searcher, const struct ph_fork_server *cold)
{
    struct ph_search *search = searcher->search;
    const struct ph_sim_run *warm = search->simulation->live ? NULL : cold->run;
    bool few = search->max_schedules && search->max_schedules < FEWEST_WARMED;
    if (warm && cold->run->ending == PH_ENDED && !few) {
        struct ph_fork_server *attempt = &searcher->servers[0];
        if (!open_server(search, attempt, warm) ||
            !run_once(search, attempt, &search->settings, false))
            return false;
        struct ph_search_outcome outcome = outcome_of(cold);
        if (gives(attempt, &outcome) &&
            attempt->run->schedule.fingerprint == warm->schedule.fingerprint)
            searcher->server_count = 1;
        else
            ph_fork_server_close(attempt);
        free(outcome.output.bytes);
    }
    warm = searcher->server_count ? warm : NULL;
    /* One more than there are cores, as each server is idle while its result is read. */
    for (unsigned wanted = MIN(count_cores() + 1, MAX_SERVERS); searcher->server_count < wanted;
         searcher->server_count++)
        if (!open_server(search, &searcher->servers[searcher->server_count], warm))
            return false;
    return true;
}

static void start_runs(struct searcher *searcher)
{
    struct ph_search *search = searcher->search;
    bool shuffles = !search->max_schedules && search->elapsed > search->budget / 2;
    for (unsigned i = 0; i < searcher->server_count && searcher->first; i++) {
        if (searcher->busy[i] ||
            (search->max_schedules &&
             search->schedules + searcher->busy_count >= search->max_schedules))
            continue;
        struct ph_sim_run *run =
            ph_fork_server_prepare(&searcher->servers[i], &search->settings, search->run_timeout);
        if (shuffles) {
            run->shuffle = ph_mix(searcher->shuffles++ * search->shards + search->shard) ^
                           search->settings.seed;
            run->length = searcher->length;
        } else if (!take_next(searcher, &run->schedule)) {
            break;
        }
        ph_fork_server_start(&searcher->servers[i]);
        searcher->busy[i] = true;
        searcher->busy_count++;
    }
}

static bool collect_runs(struct searcher *searcher)
{
    struct pollfd fds[MAX_SERVERS];
    for (unsigned i = 0; i < searcher->server_count; i++)
        fds[i] = (struct pollfd){.fd = searcher->busy[i] ? searcher->servers[i].socket : -1,
                                 .events = POLLIN};
    poll(fds, searcher->server_count, PROGRESS_PERIOD / PH_MS);
    for (unsigned i = 0; i < searcher->server_count && !ph_search_full(searcher->search); i++) {
        if (!fds[i].revents)
            continue;
        if (!finish(searcher->search, &searcher->servers[i]))
            return false;
        searcher->busy[i] = false;
        searcher->busy_count--;
        take_result(searcher, &searcher->servers[i]);
    }
    return !ph_interrupted;
}

static bool may_go_on(const struct ph_search *search)
{
    return search->elapsed < search->budget && !ph_search_full(search) &&
           (!search->max_schedules ||
            (search->schedules < search->max_schedules && search->outcome_count < 2));
}

static void explore(struct searcher *searcher)
{
    struct ph_search *search = searcher->search;
    for (uint64_t shown = 0; start_runs(searcher), searcher->busy_count;) {
        bool fine = collect_runs(searcher);
        search->elapsed = real_now() - searcher->began;
        if (!fine || (!may_go_on(search) && (searcher->first || searcher->busy_count)))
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
    struct searcher searcher = {.search = search, .last = &searcher.first, .began = real_now()};
    struct ph_fork_server cold;
    search->outcomes = checked(calloc(PH_MAX_OUTCOMES + 1, sizeof(*search->outcomes)));
    search->run_timeout = FIRST_RUN_TIMEOUT;
    if (open_server(search, &cold, NULL) && run_once(search, &cold, &search->settings, false)) {
        /* A run that takes ten times as long as the ordinary one is taken to hang. */
        search->elapsed = real_now() - searcher.began;
        search->run_timeout = cold.run->timed_out ? SHORTEST_RUN_TIMEOUT
                                                  : MAX(10 * search->elapsed, SHORTEST_RUN_TIMEOUT);
        searcher.length = cold.run->choice_count;
        take_result(&searcher, &cold);
        if (!searcher.first || open_servers(&searcher, &cold))
            explore(&searcher);
    }
    search->elapsed = real_now() - searcher.began;
    ph_fork_server_close(&cold);
    for (unsigned i = 0; i < MAX_SERVERS; i++)
        ph_fork_server_close(&searcher.servers[i]);
    while (searcher.first)
        drop_first(&searcher);
    tdestroy(searcher.index, leave_outcome);
}

/* Drops one departure at a time, last first, as long as the outcome stays the same. */
static void simplify(struct ph_search *search, struct ph_fork_server *server,
                     struct ph_search_outcome *outcome)
{
    struct ph_schedule *attempt = checked(malloc(sizeof(*attempt)));
    uint64_t end = real_now() + SIMPLIFYING_TIME;
    for (uint32_t i = outcome->schedule->count; i-- && real_now() < end;) {
        ph_schedule_copy(attempt, outcome->schedule);
        memmove(&attempt->departures[i], &attempt->departures[i + 1],
                (--attempt->count - i) * sizeof(*attempt->departures));
        if (!run_once(search, server, attempt, false))
            break;
        if (gives(server, outcome))
            keep_schedule(outcome, server);
    }
    free(attempt);
}

void ph_search_explain(struct ph_search *search, struct ph_search_outcome *outcome)
{
    struct ph_fork_server server;
    if (!outcome->schedule->count)
        return;
    if (open_server(search, &server, NULL)) {
        if (outcome->shuffled)
            simplify(search, &server, outcome);
        if (run_once(search, &server, outcome->schedule, true))
            outcome->explanation = checked(strdup(server.run->explanation));
    }
    ph_fork_server_close(&server);
}

void ph_search_free(struct ph_search *search)
{
    for (size_t i = 0; i < search->outcome_count; i++) {
        free(search->outcomes[i].output.bytes);
        free(search->outcomes[i].errors.bytes);
        free(search->outcomes[i].schedule);
        free(search->outcomes[i].explanation);
    }
    free(search->outcomes);
}
