#include "daemon/jobs/run.h"

#include <stdlib.h>

#include "daemon/jobs/calls.h"
#include "daemon/jobs/job_state.h"
#include "daemon/jobs/lock.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/retry.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/kinds/event.h"
#include "daemon/time/duration.h"

/* A service that has been up this long has settled, and its back-off starts afresh. */
#define SETTLED (10 * PH_SECOND)
/* A service's crashes that are closer together than this are in a row. */
#define STABLE (10 * PH_MINUTE)

/* ---- The record ---- */

/* A check is soon made again, so only the other kinds' scheduled runs are accounted for. */
static bool is_scheduled_work(const struct ph_job_run *run)
{
    const struct ph_spec *spec = run->job->spec;
    return spec && !spec->kind->is_check &&
           (run->cause == PH_CAUSE_SCHEDULE ||
            (run->cause == PH_CAUSE_START && spec->at_start && spec->restart != PH_RESTART_ALWAYS));
}

static const struct ph_job_run *first_scheduled(struct ph_link *runs)
{
    for (struct ph_link *link = runs->next; link != runs; link = link->next)
        if (is_scheduled_work(ph_run_of(link)))
            return ph_run_of(link);
    return NULL;
}

struct ph_record ph_runs_record(struct ph_daemon_job *job)
{
    struct ph_record record = job->record;
    for (struct ph_link *link = job->waiting.next; link != &job->waiting; link = link->next)
        record.streak += ph_run_of(link)->uncounted && !record.ok;
    if (!job->spec || !(job->spec->every || job->spec->cron || job->spec->at_start))
        return record;
    const struct ph_job_run *running = first_scheduled(&job->running);
    const struct ph_job_run *waiting = first_scheduled(&job->waiting);
    record.running = running ? running->started : 0;
    record.owed = waiting ? waiting->queued : record.owed;
    return record;
}

static void record_end(const struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    struct ph_daemon_job *job = run->job;
    struct ph_record *record = &job->record;
    int64_t now = ph_wall_ms(), last_end = record->last_run + (int64_t)(record->duration / PH_MS);
    unsigned before = record->streak;
    if (run->service && !record->failing && now - last_end >= (int64_t)(STABLE / PH_MS))
        record->streak = 0;
    record->ok = outcome->ok;
    record->streak = outcome->ok ? 0 : record->streak + !run->will_retry;
    record->last_run = run->started;
    record->duration = outcome->duration;
    ph_record_set(&record->result, outcome->result);
    if (outcome->ok)
        record->last_success = now;
    if (record->streak != before && record->streak <= job->spec->fail_after)
        PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
}

void ph_runs_recover(struct ph_daemon_job *job)
{
    static const struct ph_run_outcome outcome = {
        .status = 1, .result = PH_RUN_INTERRUPTED, .errors = "", .last_error = ""};
    struct ph_job_run run = {
        .job = job, .cause = PH_CAUSE_SCHEDULE, .started = job->record.running};
    if (!run.started)
        return;
    job->record.running = 0;
    record_end(&run, &outcome);
    PH_PUBLISH(job->jobs, on_end, &(struct ph_run_end){&run, &outcome, .how = PH_RUN_FINISHED});
}

/* ---- The end ---- */

/* Returns whether the run changed `job.state`. */
static bool take_state(const struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    struct ph_daemon_job *job = run->job;
    if (!outcome->state)
        return false;
    json_t *left = ph_must(json_string_nocheck(outcome->state)), *former = job->state;
    job->state = ph_job_state_merge(run->state, left, former);
    bool changed = job->state != former;
    json_decref(former);
    json_decref(left);
    return changed;
}

static void on_end(void *data, const struct ph_run_outcome *outcome)
{
    struct ph_job_run *run = data;
    struct ph_daemon_job *job = run->job;
    struct ph_jobs *jobs = job->jobs;
    ph_unlink(&run->link);
    ph_timer_stop(jobs->loop, &run->timer);
    job->running_count--;
    run->lane->running--;
    ph_job_clear_if_gone(job);

    run->stopped &= !outcome->ok;
    bool interrupted = job->spec && run->stopped && is_scheduled_work(run);
    bool counts = job->spec && (!run->stopped || interrupted);
    if (interrupted && job->spec->run_missed)
        job->record.owed = run->started;
    run->will_retry = counts && !outcome->ok && ph_retry_is_left(run);
    if (counts)
        record_end(run, outcome);
    bool new_state = take_state(run, outcome);
    json_decref(run->state);
    run->state = NULL;
    PH_PUBLISH(
        jobs, on_end,
        &(struct ph_run_end){run, outcome, counts ? PH_RUN_FINISHED : PH_RUN_STOPPED, new_state});
    ph_buffer_free(&run->output.kept);
    run->output = (struct ph_run_output){0};

    if (counts && outcome->ok)
        ph_calls_succeed(job, outcome);
    if (run->stopped && !counts)
        ph_retry_stopped(run);
    else
        ph_retry_decide(run, outcome);
    ph_job_unlock(job);
    ph_queue_update(job);
    ph_queue_dispatch(jobs);
}

/* ---- Being stopped ---- */

static void stop(struct ph_job_run *run, uint64_t timeout)
{
    char *reason = ph_format("%s, because %s", is_scheduled_work(run) ? "interrupted" : "stopped",
                             run->stop_reason);
    ph_timer_stop(run->job->jobs->loop, &run->timer);
    ph_execution_interrupt(run->execution, reason, timeout);
    run->stopped = run->execution->interrupted;
    free(reason);
}

/* One that keeps crashing after it has settled has not recovered until it is stable. */
static void settle(struct ph_job_run *run)
{
    struct ph_daemon_job *job = run->job;
    bool stable = run->settled;
    run->settled = true;
    job->retries = 0;
    if (!stable && job->record.streak > 1 && job->record.duration >= SETTLED)
        ph_timer_start(job->jobs->loop, &run->timer, STABLE - SETTLED);
    else
        PH_PUBLISH(job->jobs, on_settled, job);
}

static void on_timer(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_job_run *run = data;
    if (run->stop_reason) {
        stop(run, run->execution->stop_timeout);
        return;
    }
    settle(run);
}

void ph_runs_wind_down(struct ph_daemon_job *job, const char *why)
{
    struct ph_jobs *jobs = job->jobs;
    uint64_t grace = jobs->config->grace;
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        if (run->stop_reason)
            continue;
        run->stop_reason = why;
        /* A service that is replaced, or has shown that it does not end, is not waited for. */
        if (run->service &&
            (run->settled || !jobs->stopping || job->spec->restart == PH_RESTART_ALWAYS))
            stop(run, run->execution->stop_timeout);
        else
            ph_timer_start(jobs->loop, &run->timer, grace);
    }
}

void ph_runs_reprieve(struct ph_daemon_job *job)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        if (run->execution->stopping)
            continue;
        run->stop_reason = NULL;
        ph_timer_stop(job->jobs->loop, &run->timer);
    }
}

void ph_runs_hurry(struct ph_daemon_job *job)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        stop(run, run->execution->stopping ? 0 : run->execution->stop_timeout);
    }
}

void ph_runs_stop(struct ph_daemon_job *job, const char *why)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        run->stop_reason = why;
        stop(run, run->execution->stop_timeout);
    }
}

void ph_runs_kill(struct ph_daemon_job *job)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        struct ph_execution *execution = run->execution;
        /* Only a service is started again. */
        if (!run->service && !run->stop_reason)
            run->stop_reason = "an operator killed it";
        ph_timer_stop(job->jobs->loop, &run->timer);
        ph_execution_stop(execution, "killed by an operator",
                          execution->stopping ? 0 : execution->stop_timeout);
    }
}

/* ---- The start ---- */

static bool on_line(void *data, const struct ph_line *line)
{
    struct ph_job_run *run = data;
    ph_run_output_add(&run->output, line);
    PH_PUBLISH(run->job->jobs, on_line, run, line);
    /* A check that keeps failing would fill the log with the same page. */
    return run->execution->kind->is_check ||
           ph_log_output(run->job->jobs->log, run->job->name, line);
}

static json_t *event_of(const struct ph_job_run *run)
{
    const struct ph_spec *spec = run->job->spec;
    if (run->event || spec->kind->is_check)
        return json_incref(run->event);
    if (run->cause == PH_CAUSE_MANUAL)
        return ph_event_manual(spec);
    if (run->cause == PH_CAUSE_SCHEDULE)
        return ph_event_plain(spec, "schedule", "is due");
    return ph_event_plain(spec, "start", run->job->retries ? "is restarting" : "is starting");
}

static void start(struct ph_job_run *run, struct ph_run_lane *lane)
{
    struct ph_daemon_job *job = run->job;
    struct ph_jobs *jobs = job->jobs;
    ph_list_append(&job->running, &run->link);
    job->running_count++;
    lane->running++;
    run->lane = lane;
    run->started = ph_wall_ms();
    run->state = json_incref(job->state);
    ph_timer_init(&run->timer, on_timer, run);
    if ((run->service = job->spec->service))
        ph_timer_start(jobs->loop, &run->timer, SETTLED);

    json_t *event = event_of(run);
    const struct ph_execution_options options = {
        job->spec, json_string_value(event),   json_string_value(run->state),
        run->args, .on_line = on_line,         on_end,
        run,       .pings = &job->record.pings};
    run->execution = ph_execute(jobs->supervisor, &options);
    run->execution->may_finish = ph_run_is_durable(run);
    json_decref(event);
    PH_PUBLISH(jobs, on_start, run);
    if (is_scheduled_work(run))
        PH_PUBLISH(jobs, on_change, job, PH_URGENT);
}

/* Returns false if the job must wait for a `phased run CONFIG`, or for the state that one saved. */
static bool claim(struct ph_daemon_job *job)
{
    struct ph_jobs *jobs = job->jobs;
    if (ph_lock_is_needed(job->spec) && !job->running_count) {
        if (!ph_lock_take(jobs->lock, job->name)) {
            ph_queue_pause(job, PH_LOCK_POLL);
            return false;
        }
        job->locked = true;
    }
    uint64_t stamp = job->spec->kind->is_script ? ph_lock_stamp(jobs->lock) : job->stamp;
    if (stamp == job->stamp)
        return true;
    job->stamp = stamp;
    job->stale = true;
    PH_PUBLISH(jobs, on_change, job, PH_URGENT);
    return false;
}

/* Starts up to `max` runs. Returns whether there may be more to start. */
static bool serve_lane(struct ph_run_lane *lane, size_t cap, unsigned max)
{
    for (; lane->running < cap && !ph_list_empty(&lane->ready); max--) {
        if (!max)
            return true;
        struct ph_job_run *run = ph_queue_take(lane);
        if (claim(run->job)) {
            start(run, lane);
        } else {
            ph_queue_put_back(run);
            ph_queue_promote(run);
        }
        ph_queue_update(run->job);
    }
    return false;
}

void ph_runs_start(struct ph_loop *loop, void *data)
{
    /* Starting a process takes a millisecond, so other callbacks get a turn after each. */
    enum { CHECK_STARTS_A_TURN = 32 };
    (void)loop;
    struct ph_jobs *jobs = data;
    bool more = serve_lane(&jobs->lanes[PH_LANE_CHECK], jobs->config->http_concurrency,
                           CHECK_STARTS_A_TURN);
    more |= serve_lane(&jobs->lanes[PH_LANE_PROCESS], jobs->config->concurrency, 1);
    more |= serve_lane(&jobs->lanes[PH_LANE_FREE], SIZE_MAX, 1);
    if (more)
        ph_queue_dispatch(jobs);
}
