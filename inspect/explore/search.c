/*
 * Three sources of schedules take turns. The reduced tree leaves out orders that cannot differ,
 * and is the one that completes. Leaving those out proves nothing about a depth, so a second tree
 * goes through all schedules by depth. Random schedules find what needs many departures.
 *
 * In a long file of tests, a third tree goes by depth with short runs (short_runs.h). It finds
 * a failure at the cost of its own test, and adds nothing to what the other two prove.
 */
#include "inspect/explore/search.h"

#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/explore/tree.h"

#define FIRST_RUN_TIMEOUT (10 * PH_SECOND)
#define SHORTEST_RUN_TIMEOUT (2 * PH_SECOND)
#define PROGRESS_PERIOD (PH_SECOND / 10)

enum {
    MAX_SERVERS = 64,
    FEWEST_WARMED = 32, /* for fewer schedules, a trial of a warm start costs more than it saves */
    FEWEST_TESTS = 8,   /* with fewer, a short run saves little */
    LONG_SEARCH = 200000, /* callbacks, to run each schedule of one departure to its end */
    UNMIXED = 32,         /* a search of so few schedules ends before the others could help */
};

enum source { REDUCED, BY_DEPTH, SHORT, RANDOM };

struct searcher {
    struct ph_search *search;
    struct ph_tree trees[RANDOM]; /* by source */
    struct worker {
        struct ph_fork_server server;
        bool busy;
        enum source source;
        struct ph_tree_node *parent;
    } workers[MAX_SERVERS];
    unsigned worker_count, busy_count;
    const struct ph_sim_run *ordinary;
    bool shortens;
    uint32_t length;
    uint64_t turns, shuffles;
};

/* ---- One run ---- */

bool ph_search_finish_run(struct ph_search *search, struct ph_fork_server *server)
{
    if (ph_fork_server_finish(server))
        return true;
    if (!ph_interrupted && server->run->ending == PH_REFUSED)
        snprintf(search->refusal, sizeof(search->refusal), "%.511s", server->run->explanation);
    return false;
}

bool ph_search_open_server(struct ph_search *search, struct ph_fork_server *server,
                           const struct ph_sim_run *warm)
{
    int error = ph_fork_server_open(server, search->simulation, &search->settings, warm);
    if (error)
        snprintf(search->refusal, sizeof(search->refusal), "cannot start a run: %s",
                 strerror(-error));
    server->deadline = search->began + search->budget;
    return !error;
}

static struct ph_sim_run *prepare(const struct ph_search *search, struct ph_fork_server *server,
                                  bool may_fork)
{
    struct ph_sim_run *run = ph_fork_server_prepare(server, &search->settings, search->run_timeout);
    run->may_fork = may_fork && !search->simulation->live;
    return run;
}

static bool run_ordinary(struct ph_search *search, struct ph_fork_server *server, bool may_fork)
{
    prepare(search, server, may_fork)->surveys = !may_fork;
    ph_fork_server_start(server);
    return ph_search_finish_run(search, server);
}

static void take_result(struct searcher *searcher, const struct ph_fork_server *server)
{
    const struct ph_sim_run *run = server->run;
    searcher->search->gaps |= run->gaps | (run->diverged ? PH_GAP_LIVE : 0);
    if (run->ended_early) {
        searcher->search->short_schedules += ph_tree_owns(&searcher->trees[SHORT], &run->schedule);
        return;
    }
    searcher->length = MAX(searcher->length, MIN(run->choice_count, 2 * searcher->length + 1));
    /* Every shard has the ordinary outcome, with which --check compares the others. */
    if (run->shuffle || !run->schedule.count ||
        ph_tree_owns(&searcher->trees[REDUCED], &run->schedule))
        ph_search_record(searcher->search, server);
}

/* ---- Starting ---- */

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
        struct ph_fork_server *attempt = &searcher->workers[0].server;
        if (!ph_search_open_server(search, attempt, warm) || !run_ordinary(search, attempt, true))
            return false;
        struct ph_search_outcome outcome = ph_search_outcome_of(cold);
        if (ph_search_gives(attempt, &outcome) &&
            attempt->run->schedule.fingerprint == warm->schedule.fingerprint)
            searcher->worker_count = 1;
        else
            ph_fork_server_close(attempt);
        free(outcome.output.bytes);
    }
    warm = searcher->worker_count ? warm : NULL;
    /* One more than there are cores, as each server is idle while its result is read. */
    for (unsigned wanted = MIN(count_cores() + 1, MAX_SERVERS); searcher->worker_count < wanted;
         searcher->worker_count++)
        if (!ph_search_open_server(search, &searcher->workers[searcher->worker_count].server, warm))
            return false;
    for (unsigned i = 0; searcher->shortens && i < searcher->worker_count; i++)
        memcpy(searcher->workers[i].server.run->ordinary_results, cold->run->ordinary_results,
               sizeof(cold->run->ordinary_results));
    return true;
}

static bool is_long_file(const struct ph_search *search, const struct ph_sim_run *run)
{
    uint64_t schedules = 0;
    for (uint32_t i = 0; i < run->choice_count; i++)
        schedules += !run->analysed || run->marks[i] & PH_MATTERS ? run->options[i] - 1U : 0;
    return !search->max_schedules && !search->simulation->live && run->test_count >= FEWEST_TESTS &&
           schedules * run->callbacks >= LONG_SEARCH;
}

static void plant_trees(struct searcher *searcher, const struct ph_sim_run *run)
{
    const struct ph_search *search = searcher->search;
    searcher->shortens = is_long_file(search, run);
    for (enum source source = REDUCED; source <= (searcher->shortens ? SHORT : BY_DEPTH);
         source++) {
        struct ph_tree *tree = &searcher->trees[source];
        tree->reduces = source == REDUCED;
        tree->max_depth = search->max_depth;
        tree->shard = search->shard;
        tree->shards = search->shards;
        ph_tree_add(tree, NULL, run);
    }
    searcher->ordinary = run;
    searcher->length = run->choice_count;
}

/* ---- Taking turns ---- */

static enum source next_source(struct searcher *searcher)
{
    const struct ph_search *search = searcher->search;
    uint64_t turn = searcher->turns++;
    bool differ = searcher->trees[REDUCED].first_omitted;
    if (search->max_depth != PH_ANY_DEPTH)
        return differ && (turn % 4 || ph_tree_is_done(&searcher->trees[REDUCED])) ? BY_DEPTH
                                                                                  : REDUCED;
    if (search->max_schedules || turn < UNMIXED)
        return REDUCED;
    /* The longer it lasts, the less likely it is to complete. */
    uint64_t period = search->elapsed < search->budget / 2 ? 12 : 3;
    return turn % period == 0 ? RANDOM : differ && turn % period == 1 ? BY_DEPTH : REDUCED;
}

/*
 * A server forks cheaply only from the test that it has got to, so each keeps to one kind of run.
 * All but one make short runs at first, and half of them once each test has had a look.
 */
static bool prefers_short(const struct searcher *searcher, const struct worker *worker)
{
    ptrdiff_t number = worker - searcher->workers;
    return searcher->shortens && (searcher->search->short_depth ? number % 2 : number);
}

static bool start_run(struct searcher *searcher, struct worker *worker)
{
    const struct ph_search *search = searcher->search;
    struct ph_sim_run *run = prepare(search, &worker->server, true);
    worker->parent = prefers_short(searcher, worker)
                         ? ph_tree_take(&searcher->trees[SHORT], &run->schedule)
                         : NULL;
    worker->source = worker->parent ? SHORT : next_source(searcher);
    run->is_short = worker->source == SHORT;
    if (worker->source == RANDOM) {
        run->shuffle =
            ph_mix(searcher->shuffles++ * search->shards + search->shard) ^ search->settings.seed;
        run->length = searcher->length;
    } else {
        if (!worker->parent &&
            !(worker->parent = ph_tree_take(&searcher->trees[worker->source], &run->schedule)) &&
            worker->source == BY_DEPTH)
            worker->parent =
                ph_tree_take(&searcher->trees[worker->source = REDUCED], &run->schedule);
        if (!worker->parent)
            return false;
        run->fork_at = searcher->ordinary->fork_points[run->schedule.departures[0].at];
    }
    ph_fork_server_start(&worker->server);
    return true;
}

static void start_runs(struct searcher *searcher)
{
    const struct ph_search *search = searcher->search;
    for (unsigned i = 0; i < searcher->worker_count; i++) {
        struct worker *worker = &searcher->workers[i];
        if (worker->busy || (search->max_schedules &&
                             search->schedules + searcher->busy_count >= search->max_schedules))
            continue;
        if (!(worker->busy = start_run(searcher, worker))) {
            searcher->turns--;
            break;
        }
        searcher->busy_count++;
    }
}

static bool collect_runs(struct searcher *searcher, uint64_t patience)
{
    struct pollfd fds[MAX_SERVERS];
    struct timespec timeout = ph_timespec(patience);
    for (unsigned i = 0; i < searcher->worker_count; i++)
        fds[i] = (struct pollfd){
            .fd = searcher->workers[i].busy ? searcher->workers[i].server.socket : -1,
            .events = POLLIN};
    ppoll(fds, searcher->worker_count, &timeout, NULL);
    for (unsigned i = 0; i < searcher->worker_count && !ph_search_full(searcher->search); i++) {
        struct worker *worker = &searcher->workers[i];
        if (!fds[i].revents)
            continue;
        if (!ph_search_finish_run(searcher->search, &worker->server))
            return false;
        worker->busy = false;
        searcher->busy_count--;
        take_result(searcher, &worker->server);
        if (worker->parent)
            ph_tree_add(&searcher->trees[worker->source], worker->parent, worker->server.run);
    }
    return !ph_interrupted;
}

/* How much of the budget to leave for what failures.h does after the search. */
static uint64_t time_to_explain(const struct ph_search *search)
{
    enum { RUNS_FOR_A_FAILURE = 200, LARGEST_SHARE = 4 }; /* of the budget: one part in so many */
    size_t failures = MIN(search->failure_count, PH_OUTCOMES_SHOWN);
    size_t others = MIN(search->outcome_count - search->failure_count, PH_OUTCOMES_SHOWN);
    if (search->max_schedules || (!failures && others < 2))
        return 0;
    return MIN((failures * RUNS_FOR_A_FAILURE + others) * search->run_time,
               search->budget / LARGEST_SHARE);
}

/* Notes what has been proved, and returns how long the search may go on. */
static uint64_t take_stock(struct searcher *searcher)
{
    struct ph_search *search = searcher->search;
    struct ph_tree *reduced = &searcher->trees[REDUCED], *all = &searcher->trees[BY_DEPTH];
    search->elapsed = ph_read_clock(CLOCK_MONOTONIC) - search->began;
    search->depth = MAX(ph_tree_proved_depth(reduced), ph_tree_proved_depth(all));
    if (searcher->shortens)
        search->short_depth = MIN(ph_tree_proved_depth(&searcher->trees[SHORT]), search->max_depth);
    search->exhausted = (!reduced->cut && ph_tree_is_done(reduced)) ||
                        (!all->first_omitted && ph_tree_is_done(all));
    if (search->exhausted && reduced->overflowed)
        search->gaps |= PH_GAP_CHOICES;
    uint64_t used = search->elapsed + time_to_explain(search);
    bool enough = search->max_schedules &&
                  (search->schedules >= search->max_schedules || search->outcome_count > 1);
    if (search->exhausted || search->depth >= search->max_depth || used >= search->budget ||
        enough || ph_search_full(search) || (search->bails && search->failure_count))
        return 0;
    return search->budget - used;
}

static void explore(struct searcher *searcher)
{
    struct ph_search *search = searcher->search;
    for (uint64_t shown = 0, left; (left = take_stock(searcher));) {
        if (search->progress && search->elapsed - shown >= PROGRESS_PERIOD) {
            shown = search->elapsed;
            search->progress(search);
        }
        start_runs(searcher);
        if (!collect_runs(searcher, MIN(left, PROGRESS_PERIOD)))
            return;
    }
}

void ph_search_run(struct ph_search *search)
{
    struct searcher *searcher = ph_search_checked(calloc(1, sizeof(*searcher)));
    struct ph_fork_server cold;
    searcher->search = search;
    search->began = ph_read_clock(CLOCK_MONOTONIC);
    search->outcomes = ph_search_checked(calloc(PH_MAX_OUTCOMES + 1, sizeof(*search->outcomes)));
    search->run_timeout = FIRST_RUN_TIMEOUT;
    if (ph_search_open_server(search, &cold, NULL) && run_ordinary(search, &cold, false)) {
        /* A run that takes ten times as long as the ordinary one is taken to hang. */
        search->run_time = ph_read_clock(CLOCK_MONOTONIC) - search->began;
        search->run_timeout = cold.run->timed_out
                                  ? SHORTEST_RUN_TIMEOUT
                                  : MAX(10 * search->run_time, SHORTEST_RUN_TIMEOUT);
        plant_trees(searcher, cold.run);
        take_result(searcher, &cold);
        if (take_stock(searcher) && open_servers(searcher, &cold))
            explore(searcher);
    }
    search->elapsed = ph_read_clock(CLOCK_MONOTONIC) - search->began;
    ph_fork_server_close(&cold);
    for (struct worker *worker = searcher->workers; worker < searcher->workers + MAX_SERVERS;
         worker++) {
        if (worker->busy && worker->parent)
            ph_tree_abandon(&searcher->trees[worker->source], worker->parent);
        ph_fork_server_close(&worker->server);
    }
    for (size_t i = 0; i < PH_COUNT(searcher->trees); i++)
        ph_tree_free(&searcher->trees[i]);
    free(searcher);
}
