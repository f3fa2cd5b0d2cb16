#include "daemon/jobs/queue.h"

#include <stdlib.h>

#include "daemon/jobs/calls.h"
#include "daemon/jobs/lock.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/util/limits.h"

static enum ph_overlap overlap_for(const struct ph_spec *spec, enum ph_cause cause)
{
    if (spec->service || (cause == PH_CAUSE_MANUAL && spec->overlap != PH_OVERLAP_ALLOW))
        return PH_OVERLAP_QUEUE;
    if (spec->overlap != PH_OVERLAP_DEFAULT)
        return spec->overlap;
    return cause == PH_CAUSE_SCHEDULE ? PH_OVERLAP_SKIP : PH_OVERLAP_QUEUE;
}

size_t ph_queue_max_alerts(const struct ph_jobs *jobs)
{
    return PH_MAX_WAITING + 2 * jobs->config->count;
}

enum ph_admission ph_queue_admit(const struct ph_daemon_job *job, enum ph_cause cause, size_t size)
{
    if (overlap_for(job->spec, cause) == PH_OVERLAP_SKIP &&
        (job->running_count || job->waiting_count > job->failed_count ||
         ph_lock_is_taken(job->jobs->lock, job->name)))
        return PH_BUSY;
    if (job->running_count && job->spec->service)
        return PH_BUSY;
    if (cause == PH_CAUSE_ALERT)
        return job->waiting_count < ph_queue_max_alerts(job->jobs) ? PH_ADMITTED : PH_FULL;
    bool heavy = job->waiting_count && job->waiting_bytes + size > PH_MAX_WAITING_BYTES;
    return job->waiting_count >= PH_MAX_WAITING || heavy ? PH_FULL : PH_ADMITTED;
}

void ph_queue_skip(struct ph_daemon_job *job, const char *why)
{
    job->skips++;
    ph_log(job->jobs->log, PH_WARNING, job->name, "skipped %s", why);
}

/* ---- The queue ---- */

static void enqueue(struct ph_job_run *run, struct ph_link *before)
{
    ph_link_after(before, &run->link);
    run->job->waiting_count++;
    run->job->failed_count += run->failures > 0;
    run->job->waiting_bytes += json_string_length(run->event);
}

static void dequeue(struct ph_job_run *run)
{
    ph_unlink(&run->link);
    run->job->waiting_count--;
    run->job->failed_count -= run->failures > 0;
    run->job->waiting_bytes -= json_string_length(run->event);
}

void ph_run_free(struct ph_job_run *run)
{
    json_decref(run->event);
    json_decref(run->about);
    json_decref(run->args);
    json_decref(run->state);
    free(run);
}

void ph_run_forgo_retry(const struct ph_job_run *run)
{
    struct ph_daemon_job *job = run->job;
    if (!run->uncounted || !job->spec || job->record.ok)
        return;
    job->record.streak++;
    PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
    PH_PUBLISH(job->jobs, on_retry_lost, job);
}

void ph_queue_cancel(struct ph_daemon_job *job, enum ph_cause up_to)
{
    static const struct ph_run_outcome never_ran = {.status = 1,
                                                    .result = "it was cancelled before it began"};
    for (struct ph_link *link = job->waiting.next, *next; link != &job->waiting; link = next) {
        struct ph_job_run *run = ph_run_of(link);
        next = link->next;
        if (run->cause > up_to)
            continue;
        dequeue(run);
        PH_PUBLISH(job->jobs, on_end,
                   &(struct ph_run_end){run, &never_ran, .how = PH_RUN_CANCELLED});
        ph_run_forgo_retry(run);
        ph_run_free(run);
    }
    ph_timer_stop(job->jobs->loop, &job->back_off);
    job->retries = 0;
    job->passing = false;
    ph_queue_update(job);
}

struct ph_job_run *ph_queue_add(struct ph_daemon_job *job, enum ph_cause cause, json_t *event)
{
    struct ph_job_run *run = ph_allocate(1, sizeof(*run));
    *run = (struct ph_job_run){.job = job,
                               .id = ++job->jobs->last_id,
                               .cause = cause,
                               .event = event,
                               .queued = ph_wall_ms()};
    /* A person's run cuts a back-off short, and stands for the restart that a service awaits. */
    bool first = cause == PH_CAUSE_MANUAL &&
                 (ph_task_active(&job->back_off.task) || ph_job_is_held(job) || job->unsaved_ends);
    if (first)
        ph_queue_cancel(job, PH_CAUSE_START);
    /* Alerts that have failed hold up nothing new. */
    if (job->failed_count && job->failed_count == job->waiting_count)
        ph_timer_stop(job->jobs->loop, &job->back_off);
    enqueue(run, first ? &job->waiting : job->waiting.prev);
    ph_queue_update(job);
    return run;
}

void ph_queue_put_back(struct ph_job_run *run)
{
    struct ph_link *list = &run->job->waiting, *before = list;
    while (before->next != list && ph_run_of(before->next)->id < run->id)
        before = before->next;
    enqueue(run, before);
}

void ph_queue_promote(struct ph_job_run *run)
{
    /* Only the first run may be out of its place. */
    struct ph_job_run *first = ph_run_of(run->job->waiting.next);
    dequeue(first);
    ph_queue_put_back(first);
    dequeue(run);
    enqueue(run, &run->job->waiting);
}

void ph_queue_withdraw(struct ph_job_run *run)
{
    dequeue(run);
    ph_queue_update(run->job);
    ph_run_free(run);
}

void ph_queue_pause(struct ph_daemon_job *job, uint64_t delay)
{
    job->back_off_end = ph_now(CLOCK_MONOTONIC) + delay;
    ph_timer_start(job->jobs->loop, &job->back_off, delay);
}

/* ---- Lanes ---- */

/* Services never end and alerts must get out, so neither waits for room. */
static int lane_of(const struct ph_daemon_job *job)
{
    if (job->spec->service ||
        (ph_run_is_alert(ph_run_of(job->waiting.next)) && !job->running_count))
        return PH_LANE_FREE;
    return job->spec->kind->is_check ? PH_LANE_CHECK : PH_LANE_PROCESS;
}

void ph_queue_dispatch(struct ph_jobs *jobs)
{
    ph_immediate(jobs->loop, &jobs->dispatcher);
}

/* Waiting for the end of each durable run to be saved leaves a crash no finished ones to repeat. */
static bool awaits_store(const struct ph_job_run *run)
{
    const struct ph_daemon_job *job = run->job;
    if (run->cause == PH_CAUSE_WEBHOOK && (run->unconfirmed || job->unsaved_ends))
        return true;
    return !job->jobs->store_unavailable &&
           (job->stale || (run->cause == PH_CAUSE_ALERT && job->unsaved_ends));
}

/* Even under `overlap: allow`, alerts about one job keep their order. */
static bool awaits_alert(const struct ph_job_run *run)
{
    struct ph_link *running = &run->job->running;
    if (!ph_run_is_alert(run))
        return false;
    for (struct ph_link *link = running->next; link != running; link = link->next)
        if (json_equal(ph_run_of(link)->about, run->about))
            return true;
    return false;
}

static bool is_ready(const struct ph_job_run *run)
{
    const struct ph_daemon_job *job = run->job;
    return (!ph_job_is_held(job) || run->cause == PH_CAUSE_MANUAL) && !awaits_store(run) &&
           !awaits_alert(run) &&
           (!job->running_count || overlap_for(job->spec, run->cause) == PH_OVERLAP_ALLOW);
}

void ph_queue_update(struct ph_daemon_job *job)
{
    struct ph_jobs *jobs = job->jobs;
    bool may_start = job->spec && job->waiting_count && !jobs->stopping &&
                     !ph_task_active(&job->back_off.task) && is_ready(ph_run_of(job->waiting.next));
    if (ph_linked(&job->ready) && (!may_start || lane_of(job) != job->lane))
        ph_unlink(&job->ready);
    if (may_start && !ph_linked(&job->ready)) {
        job->lane = lane_of(job);
        ph_list_append(&jobs->lanes[job->lane].ready, &job->ready);
        ph_queue_dispatch(jobs);
    }
}

struct ph_job_run *ph_queue_take(struct ph_run_lane *lane)
{
    struct ph_daemon_job *job =
        PH_CONTAINER(ph_list_shift(&lane->ready), struct ph_daemon_job, ready);
    struct ph_job_run *run = ph_run_of(job->waiting.next);
    dequeue(run);
    return run;
}

static void end_back_off(struct ph_loop *loop, void *data)
{
    (void)loop;
    ph_queue_update(data);
}

void ph_queue_init(struct ph_daemon_job *job)
{
    ph_list_init(&job->waiting);
    ph_timer_init(&job->back_off, end_back_off, job);
}
