#include "daemon/status/loop_stats.h"

const uint64_t ph_bucket_bounds[PH_BUCKETS] = {
    PH_MS / 10, PH_MS / 2,   PH_MS,       5 * PH_MS / 2, 5 * PH_MS,      10 * PH_MS,
    25 * PH_MS, 100 * PH_MS, 250 * PH_MS, PH_SECOND,     10 * PH_SECOND, 60 * PH_SECOND};

const char *const ph_loop_stats_phases[PH_PHASE_CLOSE + 1] = {
    [PH_PHASE_TIMERS] = "timers", "pending", "prepare", "poll", "check", "close"};

void ph_histogram_add(struct ph_histogram *histogram, uint64_t duration)
{
    size_t bucket = 0;
    while (bucket < PH_BUCKETS && duration > ph_bucket_bounds[bucket])
        bucket++;
    if (bucket < PH_BUCKETS)
        histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum += duration;
}

static struct ph_loop_stats *stats_of(struct ph_observer *observer)
{
    return PH_CONTAINER(observer, struct ph_loop_stats, observer);
}

static void ignore(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer, (void)task;
}

static void on_phase(struct ph_observer *observer, enum ph_phase phase)
{
    struct ph_loop_stats *stats = stats_of(observer);
    stats->phase = phase;
    if (phase == PH_PHASE_POLL && stats->since_poll) {
        ph_histogram_add(&stats->lag, stats->since_poll);
        stats->since_poll = 0;
    }
}

static void on_begin(struct ph_observer *observer, struct ph_task *task)
{
    (void)task;
    struct ph_loop_stats *stats = stats_of(observer);
    if (!stats->depth++)
        stats->began = ph_loop_now(stats->loop);
}

static void on_end(struct ph_observer *observer)
{
    struct ph_loop_stats *stats = stats_of(observer);
    if (--stats->depth)
        return;
    uint64_t spent = ph_loop_now(stats->loop) - stats->began;
    stats->in_phase[stats->phase] += spent;
    stats->since_poll += spent;
}

void ph_loop_stats_attach(struct ph_loop_stats *stats, struct ph_loop *loop)
{
    *stats = (struct ph_loop_stats){
        {.enqueue = ignore, .cancel = ignore, .phase = on_phase, .begin = on_begin, .end = on_end},
        .loop = loop};
    loop->observer = &stats->observer;
}
