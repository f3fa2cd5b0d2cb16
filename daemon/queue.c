/* Runs that wait: for their job's last run, for a back-off, or for room under a cap. */
#include <stdlib.h>

#include "daemon/daemon.h"
#include "daemon/limits.h"

/* Starting a process takes a millisecond, so other callbacks get a turn after each. */
enum { HTTP_STARTS_A_TURN = 32 };

static enum ph_overlap overlap_for(const struct ph_spec *spec, enum ph_cause cause)
{
    if (spec->service || (cause == PH_CAUSE_MANUAL && spec->overlap != PH_OVERLAP_ALLOW))
        return PH_OVERLAP_QUEUE;
    if (spec->overlap != PH_OVERLAP_DEFAULT)
        return spec->overlap;
    return cause == PH_CAUSE_SCHEDULE ? PH_OVERLAP_SKIP : PH_OVERLAP_QUEUE;
}

size_t ph_runs_most_alerts(const struct ph_daemon *daemon)
{
    return PH_MOST_WAITING + 2 * daemon->config->count;
}

enum ph_admission ph_runs_admit(const struct ph_job *job, enum ph_cause cause, size_t size)
{
    if ((job->running_count || job->waiting_count) &&
        overlap_for(job->spec, cause) == PH_OVERLAP_SKIP)
        return PH_BUSY;
    if (job->running_count && job->spec->service)
        return PH_BUSY;
    if (cause == PH_CAUSE_ALERT)
        return job->waiting_count < ph_runs_most_alerts(job->daemon) ? PH_ADMITTED : PH_FULL;
    bool heavy = job->waiting_count && job->waiting_bytes + size > PH_MOST_WAITING_BYTES;
    return job->waiting_count >= PH_MOST_WAITING || heavy ? PH_FULL : PH_ADMITTED;
}

void ph_runs_skip(struct ph_job *job, const char *why)
{
    job->skips++;
    ph_log(&job->daemon->log, PH_WARNING, job->name, "skipped %s", why);
}

/* ---- The queue ---- */

static void enqueue(struct ph_job_run *run, struct ph_link *before)
{
    ph_link_after(before, &run->link);
    run->job->waiting_count++;
    run->job->waiting_bytes += json_string_length(run->event);
}

static void dequeue(struct ph_job_run *run)
{
    ph_unlink(&run->link);
    run->job->waiting_count--;
    run->job->waiting_bytes -= json_string_length(run->event);
}

void ph_run_free(struct ph_job_run *run)
{
    json_decref(run->event);
    json_decref(run->about);
    json_decref(run->args);
    free(run);
}

static void drop_waiting(struct ph_job *job, enum ph_cause up_to)
{
    static const struct ph_outcome never_ran = {.status = 1,
                                                .result = "it was cancelled before it began"};
    for (struct ph_link *link = job->waiting.next, *next; link != &job->waiting; link = next) {
        struct ph_job_run *run = ph_run_of(link);
        next = link->next;
        if (run->cause > up_to)
            continue;
        dequeue(run);
        if (run->witness)
            run->witness->on_end(run->witness, &never_ran);
        ph_run_free(run);
    }
    ph_timer_stop(job->daemon->loop, &job->back_off);
    job->retries = 0;
    ph_runs_consider(job);
}

void ph_runs_forget(struct ph_job *job, bool all)
{
    drop_waiting(job, all ? PH_CAUSE_ALERT : PH_CAUSE_MANUAL);
}

void ph_runs_renew(struct ph_job *job)
{
    drop_waiting(job, PH_CAUSE_SCHEDULE);
}

struct ph_job_run *ph_runs_queue(struct ph_job *job, enum ph_cause cause, json_t *event)
{
    struct ph_job_run *run = ph_allocate(1, sizeof(*run));
    *run = (struct ph_job_run){.job = job, .cause = cause, .event = event};
    /* A person's run cuts a back-off short, and stands for the restart that a service awaits. */
    bool first = cause == PH_CAUSE_MANUAL && ph_task_active(&job->back_off.task);
    if (first)
        drop_waiting(job, PH_CAUSE_START);
    enqueue(run, first ? &job->waiting : job->waiting.prev);
    ph_runs_consider(job);
    return run;
}

/* One job's alerts stay in order, but go behind other jobs', which might yet succeed. */
static void let_others_pass(struct ph_job *job, const json_t *about)
{
    struct ph_link behind;
    ph_list_init(&behind);
    for (struct ph_link *link = job->waiting.next, *next; link != &job->waiting; link = next) {
        next = link->next;
        if (json_equal(ph_run_of(link)->about, about)) {
            ph_unlink(link);
            ph_list_append(&behind, link);
        }
    }
    ph_list_move(&job->waiting, &behind);
}

void ph_runs_retry(struct ph_job_run *run, uint64_t delay)
{
    struct ph_job *job = run->job;
    enqueue(run, &job->waiting);
    if (!delay)
        return;
    if (run->about)
        let_others_pass(job, run->about);
    ph_timer_start(job->daemon->loop, &job->back_off, delay);
}

/* ---- Lanes ---- */

/* Services never end and alerts must get out, so neither waits for room. */
static int lane_of(const struct ph_job *job)
{
    if (job->spec->service ||
        (ph_run_of(job->waiting.next)->cause == PH_CAUSE_ALERT && !job->running_count))
        return PH_LANE_FREE;
    return job->spec->http ? PH_LANE_HTTP : PH_LANE_PROCESS;
}

void ph_runs_dispatch(struct ph_daemon *daemon)
{
    ph_immediate(daemon->loop, &daemon->dispatcher);
}

void ph_runs_consider(struct ph_job *job)
{
    struct ph_daemon *daemon = job->daemon;
    bool may_start =
        job->spec && job->waiting_count && !daemon->stopping &&
        !ph_task_active(&job->back_off.task) &&
        (!job->running_count ||
         overlap_for(job->spec, ph_run_of(job->waiting.next)->cause) == PH_OVERLAP_ALLOW);
    if (ph_linked(&job->ready) && (!may_start || lane_of(job) != job->lane))
        ph_unlink(&job->ready);
    if (may_start && !ph_linked(&job->ready)) {
        job->lane = lane_of(job);
        ph_list_append(&daemon->lanes[job->lane].ready, &job->ready);
        ph_runs_dispatch(daemon);
    }
}

/* Starts up to `most` runs. Returns whether there may be more to start. */
static bool serve_lane(struct ph_lane *lane, size_t cap, unsigned most)
{
    for (; lane->running < cap && !ph_list_empty(&lane->ready); most--) {
        if (!most)
            return true;
        struct ph_job *job = PH_CONTAINER(ph_list_shift(&lane->ready), struct ph_job, ready);
        struct ph_job_run *run = ph_run_of(job->waiting.next);
        dequeue(run);
        ph_run_start(run, lane);
        ph_runs_consider(job);
    }
    return false;
}

static void dispatch(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_daemon *daemon = data;
    bool more = serve_lane(&daemon->lanes[PH_LANE_HTTP], daemon->config->http_concurrency,
                           HTTP_STARTS_A_TURN);
    more |= serve_lane(&daemon->lanes[PH_LANE_PROCESS], daemon->config->concurrency, 1);
    more |= serve_lane(&daemon->lanes[PH_LANE_FREE], SIZE_MAX, 1);
    if (more)
        ph_runs_dispatch(daemon);
}

void ph_runs_open(struct ph_daemon *daemon)
{
    for (int i = 0; i < PH_LANES; i++)
        ph_list_init(&daemon->lanes[i].ready);
    ph_task_init(&daemon->dispatcher, dispatch, daemon);
}

static void end_back_off(struct ph_loop *loop, void *data)
{
    (void)loop;
    ph_runs_consider(data);
}

void ph_runs_init(struct ph_job *job)
{
    ph_list_init(&job->waiting);
    ph_list_init(&job->running);
    ph_timer_init(&job->back_off, end_back_off, job);
}
