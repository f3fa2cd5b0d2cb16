#include "daemon/jobs/run.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/jobs/queue.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/kinds/event.h"
#include "daemon/time/duration.h"

/* A service that has been up this long has recovered, and its back-off starts afresh. */
#define SETTLED (10 * PH_SECOND)
#define FIRST_RESTART (250 * PH_MS)
#define FIRST_ALERT_RETRY PH_SECOND

/* ---- The end ---- */

static void record_end(const struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    struct ph_record *record = &run->job->record;
    record->ok = outcome->ok;
    record->streak = outcome->ok ? 0 : record->streak + 1;
    record->last_run = run->started;
    record->duration = outcome->duration;
    ph_record_set(&record->result, outcome->result);
    if (outcome->ok)
        record->last_success = ph_wall_ms();
}

/* The wait before the run is tried again, or 0 if it is not. */
static uint64_t retry_delay(const struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    bool ok = outcome->ok;
    struct ph_daemon_job *job = run->job;
    const struct ph_spec *spec = job->spec;
    bool restarts =
        spec->restart == PH_RESTART_ALWAYS || (spec->restart == PH_RESTART_ON_FAILURE && !ok);
    /* An accepted webhook is owed its run. */
    if ((run->cause == PH_CAUSE_ALERT && !ok) || (ph_run_is_durable(run) && outcome->starved))
        return ph_back_off(FIRST_ALERT_RETRY, ++job->retries);
    if (restarts && (spec->service ? run->service : run->cause != PH_CAUSE_MANUAL) &&
        !run->stop_reason)
        return ph_back_off(FIRST_RESTART, ++job->retries);
    job->retries = 0;
    return 0;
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

    bool counts = job->spec && !run->stopped;
    if (counts)
        record_end(run, outcome);
    /* A service has no other clean end than the one that it is asked for. */
    const char *state = outcome->ok || (run->stopped && run->service) ? outcome->state : NULL;
    bool new_state = state && (job->record.state || strcmp(state, "{}") != 0) &&
                     ph_record_set(&job->record.state, state);
    PH_PUBLISH(
        jobs, on_end,
        &(struct ph_run_end){run, outcome, counts ? PH_RUN_FINISHED : PH_RUN_STOPPED, new_state});

    uint64_t delay = counts ? retry_delay(run, outcome) : 0;
    if (delay && !jobs->stopping)
        ph_log(jobs->log, PH_INFO, job->name, "%s in %s",
               run->cause == PH_CAUSE_ALERT || outcome->starved ? "retrying" : "restarting",
               ph_duration_format(delay).text);
    if (delay || (run->stopped && ph_run_is_durable(run))) {
        json_decref(run->args);
        *run = (struct ph_job_run){.job = job,
                                   .cause =
                                       run->cause == PH_CAUSE_MANUAL ? PH_CAUSE_START : run->cause,
                                   .event = run->event,
                                   .about = run->about};
        ph_queue_retry(run, delay);
    } else {
        ph_run_free(run);
    }
    ph_queue_update(job);
    ph_queue_dispatch(jobs);
}

/* ---- Being stopped ---- */

static void stop(struct ph_job_run *run, uint64_t timeout)
{
    char *reason = ph_format("stopped, because %s", run->stop_reason);
    /* One that its timeout is already ending has failed all the same. */
    run->stopped |= !run->execution->failure && !run->execution->finished;
    ph_timer_stop(run->job->jobs->loop, &run->timer);
    ph_execution_stop(run->execution, reason, timeout);
    free(reason);
}

static void on_timer(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_job_run *run = data;
    if (run->stop_reason) {
        stop(run, run->execution->stop_timeout);
        return;
    }
    run->settled = true;
    run->job->retries = run->job->record.streak = 0;
    PH_PUBLISH(run->job->jobs, on_settled, run->job);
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

void ph_runs_hurry(struct ph_daemon_job *job)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        stop(run, run->execution->stopping ? 0 : run->execution->stop_timeout);
    }
}

/* ---- The start ---- */

static bool on_line(void *data, const struct ph_line *line)
{
    struct ph_job_run *run = data;
    PH_PUBLISH(run->job->jobs, on_line, run, line);
    return ph_log_output(run->job->jobs->log, run->job->name, line);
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
    ph_timer_init(&run->timer, on_timer, run);
    if ((run->service = job->spec->service))
        ph_timer_start(jobs->loop, &run->timer, SETTLED);

    json_t *event = event_of(run);
    const struct ph_execution_options options = {
        job->spec, json_string_value(event), json_string_value(job->record.state),
        run->args, .on_line = on_line,       on_end,
        run};
    run->execution = ph_execute(jobs->supervisor, &options);
    json_decref(event);
    PH_PUBLISH(jobs, on_start, run);
}

/* Starts up to `max` runs. Returns whether there may be more to start. */
static bool serve_lane(struct ph_run_lane *lane, size_t cap, unsigned max)
{
    for (; lane->running < cap && !ph_list_empty(&lane->ready); max--) {
        if (!max)
            return true;
        struct ph_job_run *run = ph_queue_take(lane);
        start(run, lane);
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
