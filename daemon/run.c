/* One run, from its start to what its end changes. */
#include <stdlib.h>
#include <string.h>

#include "daemon/daemon.h"
#include "daemon/duration.h"
#include "daemon/event.h"

/* A service that has been up this long has recovered, and its back-off starts afresh. */
#define SETTLED (10 * PH_SECOND)
#define FIRST_RESTART (250 * PH_MS)
#define FIRST_ALERT_RETRY PH_SECOND

/* ---- The end ---- */

static void log_end(const struct ph_job *job, const struct ph_outcome *outcome)
{
    struct ph_log *log = &job->daemon->log;
    /* Checks may pass a thousand times a second, so only a change is worth a line. */
    if (!outcome->ok)
        ph_log(log, PH_ERROR, job->name, "failed after %s: %s",
               ph_duration_format(outcome->duration).text, outcome->result);
    else if (!job->spec->http || !job->runs || !job->record.ok)
        ph_log(log, PH_INFO, job->name, "finished in %s: %s",
               ph_duration_format(outcome->duration).text, outcome->result);
}

static void record_end(const struct ph_job_run *run, const struct ph_outcome *outcome)
{
    struct ph_job *job = run->job;
    struct ph_record *record = &job->record;
    log_end(job, outcome);
    job->runs++;
    job->failures += !outcome->ok;
    job->time_spent += outcome->duration;
    record->ok = outcome->ok;
    record->streak = outcome->ok ? 0 : record->streak + 1;
    record->last_run = run->started;
    record->duration = outcome->duration;
    ph_record_set(&record->result, outcome->result);
    if (outcome->ok)
        record->last_success = ph_wall_ms();
    ph_alerts_judge(job, outcome);
}

/* The wait before the run is tried again, or 0 if it is not. */
static uint64_t retry_delay(const struct ph_job_run *run, const struct ph_outcome *outcome)
{
    bool ok = outcome->ok;
    struct ph_job *job = run->job;
    const struct ph_spec *spec = job->spec;
    bool restarts =
        spec->restart == PH_RESTART_ALWAYS || (spec->restart == PH_RESTART_ON_FAILURE && !ok);
    /* An accepted webhook is owed its run. */
    if ((run->cause == PH_CAUSE_ALERT && !ok) || (ph_run_is_durable(run) && outcome->starved))
        return ph_back_off(FIRST_ALERT_RETRY, ++job->retries);
    if (restarts && (spec->service ? run->service : run->cause != PH_CAUSE_MANUAL) &&
        !run->dismissal)
        return ph_back_off(FIRST_RESTART, ++job->retries);
    job->retries = 0;
    return 0;
}

static void on_end(void *data, const struct ph_outcome *outcome)
{
    struct ph_job_run *run = data;
    struct ph_job *job = run->job;
    struct ph_daemon *daemon = job->daemon;
    ph_unlink(&run->link);
    ph_timer_stop(daemon->loop, &run->timer);
    job->running_count--;
    run->lane->running--;

    bool counts = job->spec && !run->stopped;
    if (counts)
        record_end(run, outcome);
    else
        ph_log(&daemon->log, PH_INFO, job->name, "ended: %s", outcome->result);
    /* A service has no other clean end than the one that it is asked for. */
    const char *state = outcome->ok || (run->stopped && run->service) ? outcome->state : NULL;
    bool new_state = state && (job->record.state || strcmp(state, "{}") != 0) &&
                     ph_record_set(&job->record.state, state);
    ph_state_changed(daemon, new_state || ph_run_is_durable(run) ? PH_URGENT : PH_ROUTINE);
    if (run->witness)
        run->witness->on_end(run->witness, outcome);

    uint64_t delay = counts ? retry_delay(run, outcome) : 0;
    if (delay && !daemon->stopping)
        ph_log(&daemon->log, PH_INFO, job->name, "%s in %s",
               run->cause == PH_CAUSE_ALERT || outcome->starved ? "retrying" : "restarting",
               ph_duration_format(delay).text);
    if (delay || (run->stopped && ph_run_is_durable(run))) {
        json_decref(run->args);
        *run = (struct ph_job_run){.job = job,
                                   .cause =
                                       run->cause == PH_CAUSE_MANUAL ? PH_CAUSE_START : run->cause,
                                   .event = run->event,
                                   .about = run->about};
        ph_runs_retry(run, delay);
    } else {
        ph_run_free(run);
    }
    ph_runs_consider(job);
    ph_runs_dispatch(daemon);
}

/* ---- Being stopped ---- */

static void stop(struct ph_job_run *run, uint64_t patience)
{
    char *reason = ph_format("stopped, because %s", run->dismissal);
    /* One that its timeout is already ending has failed all the same. */
    run->stopped |= !run->execution->failure;
    ph_timer_stop(run->job->daemon->loop, &run->timer);
    ph_execution_stop(run->execution, reason, patience);
    free(reason);
}

static void on_timer(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_job_run *run = data;
    if (run->dismissal) {
        stop(run, PH_KILL_PATIENCE);
        return;
    }
    run->settled = true;
    run->job->retries = run->job->record.streak = 0;
    ph_alerts_judge(run->job, NULL);
}

void ph_runs_wind_down(struct ph_job *job, const char *why)
{
    struct ph_daemon *daemon = job->daemon;
    uint64_t grace = daemon->config->grace;
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        if (run->dismissal)
            continue;
        run->dismissal = why;
        /* A service that is replaced, or has shown that it does not end, is not waited for. */
        if (run->service &&
            (run->settled || !daemon->stopping || job->spec->restart == PH_RESTART_ALWAYS))
            stop(run, grace + PH_KILL_PATIENCE);
        else
            ph_timer_start(daemon->loop, &run->timer, grace);
    }
}

void ph_runs_hurry(struct ph_job *job)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next)
        stop(ph_run_of(link), ph_run_of(link)->stopped ? 0 : PH_KILL_PATIENCE);
}

/* ---- The start ---- */

static bool on_line(void *data, const struct ph_line *line)
{
    struct ph_job_run *run = data;
    if (run->witness)
        run->witness->on_line(run->witness, line);
    return ph_log_output(&run->job->daemon->log, run->job->name, line);
}

static json_t *event_of(const struct ph_job_run *run)
{
    const struct ph_spec *spec = run->job->spec;
    if (run->event || spec->http)
        return json_incref(run->event);
    if (run->cause == PH_CAUSE_MANUAL)
        return ph_event_manual(spec);
    if (run->cause == PH_CAUSE_SCHEDULE)
        return ph_event_plain(spec, "schedule", "is due");
    return ph_event_plain(spec, "start", run->job->retries ? "is restarting" : "is starting");
}

void ph_run_start(struct ph_job_run *run, struct ph_lane *lane)
{
    struct ph_job *job = run->job;
    struct ph_daemon *daemon = job->daemon;
    ph_list_append(&job->running, &run->link);
    job->running_count++;
    lane->running++;
    run->lane = lane;
    run->started = ph_wall_ms();
    ph_timer_init(&run->timer, on_timer, run);
    if ((run->service = job->spec->service))
        ph_timer_start(daemon->loop, &run->timer, SETTLED);

    json_t *event = event_of(run);
    const struct ph_order order = {
        job->spec, json_string_value(event), json_string_value(job->record.state),
        run->args, .on_line = on_line,       on_end,
        run};
    run->execution = ph_execute(&daemon->children, &order);
    json_decref(event);
    if (run->due)
        ph_histogram_add(&daemon->lateness, ph_now(PH_STEADY) - run->due);
}
