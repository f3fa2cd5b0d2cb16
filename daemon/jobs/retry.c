#include "daemon/jobs/retry.h"

#include "daemon/jobs/calls.h"
#include <stdlib.h>

#include "daemon/jobs/queue.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/time/duration.h"

#define FIRST_RESTART (250 * PH_MS)
#define FIRST_RETRY PH_SECOND
#define ALERT_LIFETIME_MS (1000LL * PH_DAY_SECONDS)
#define OUTDATED "dropped an alert, because a later one about the same job has been delivered"

/* An alert that is passed may be dropped, so it is done at only one try in so many. */
enum { TRIES_PER_PASS = 4 };

static void release(struct ph_job_run *run)
{
    if (ph_run_is_durable(run))
        PH_PUBLISH(run->job->jobs, on_release, run);
    ph_run_free(run);
}

static void requeue(struct ph_job_run *run)
{
    json_decref(run->args);
    *run = (struct ph_job_run){.job = run->job,
                               .id = run->id,
                               .cause = run->cause == PH_CAUSE_MANUAL ? PH_CAUSE_START : run->cause,
                               .event = run->event,
                               .about = run->about,
                               .queued = run->queued,
                               .failures = run->failures,
                               .retried = run->retried + run->will_retry,
                               .uncounted = run->will_retry && !ph_run_is_durable(run),
                               .first_failure = run->first_failure};
    ph_queue_put_back(run);
}

static void back_off(struct ph_daemon_job *job, uint64_t first, const char *verb)
{
    uint64_t delay = ph_back_off(first, ++job->retries);
    if (job->spec && !job->jobs->stopping)
        ph_log(job->jobs->log, PH_INFO, job->name, "%s in %s", verb,
               ph_duration_format(delay).text);
    ph_queue_pause(job, delay);
}

/* ---- Alerts ---- */

/* The first waiting alert about that job whose id is greater than `after`, or NULL. */
static struct ph_job_run *next_about(struct ph_daemon_job *job, const json_t *about, int64_t after,
                                     bool untried)
{
    for (struct ph_link *link = job->waiting.next; link != &job->waiting; link = link->next) {
        struct ph_job_run *run = ph_run_of(link);
        if (run->id > after && !(untried && run->failures) && json_equal(run->about, about))
            return run;
    }
    return NULL;
}

/* The run that has failed least goes next, but after the earlier alerts about the same job. */
static void choose_next(struct ph_daemon_job *job)
{
    struct ph_job_run *best = NULL;
    for (struct ph_link *link = job->waiting.next;
         link != &job->waiting && (!best || best->failures); link = link->next)
        if (!best || ph_run_of(link)->failures < best->failures)
            best = ph_run_of(link);
    if (best)
        ph_queue_promote(best->about ? next_about(job, best->about, INT64_MIN, false) : best);
}

static void log_loss(const struct ph_job_run *run, const char *what)
{
    json_t *event = json_loads(json_string_value(run->event), JSON_ALLOW_NUL, NULL);
    const char *text = json_string_value(json_object_get(event, "text"));
    run->job->jobs->dropped_alerts++;
    ph_log(run->job->jobs->log, PH_ERROR, run->job->name, "%s. It said: %s", what,
           text ? text : "");
    json_decref(event);
}

static bool precedes(const struct ph_job_run *run, const struct ph_job_run *alert)
{
    return run->id < alert->id && json_equal(run->about, alert->about) && ph_run_is_alert(run);
}

static void drop_earlier_in(struct ph_daemon_job *job, const struct ph_job_run *delivered)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next)
        ph_run_of(link)->outdated |= precedes(ph_run_of(link), delivered);
    for (struct ph_link *link = job->waiting.next, *next; link != &job->waiting; link = next) {
        struct ph_job_run *run = ph_run_of(link);
        next = link->next;
        if (!precedes(run, delivered))
            continue;
        log_loss(run, OUTDATED);
        PH_PUBLISH(job->jobs, on_release, run);
        ph_queue_withdraw(run);
    }
}

static bool names(const struct ph_targets *targets, const struct ph_spec *spec)
{
    for (size_t i = 0; i < targets->count; i++)
        if (targets->specs[i] == spec)
            return true;
    return false;
}

/* A job that hears of both changes has the later one in its own queue, so it is left alone. */
static void drop_opposite(const struct ph_job_run *delivered, const struct ph_targets *earlier,
                          const struct ph_targets *later)
{
    if (names(earlier, delivered->job->spec))
        return;
    for (size_t i = 0; i < earlier->count; i++)
        if (!names(later, earlier->specs[i]))
            drop_earlier_in(ph_job_find(delivered->job->jobs, earlier->specs[i]->name), delivered);
}

/* The last word about a job must be its true state, also if two jobs share the telling. */
static void drop_earlier(const struct ph_job_run *delivered)
{
    const struct ph_daemon_job *subject =
        ph_job_find(delivered->job->jobs, json_string_value(delivered->about));
    drop_earlier_in(delivered->job, delivered);
    if (!subject)
        return;
    const struct ph_targets *on = subject->spec->on;
    drop_opposite(delivered, &on[PH_ON_FAILURE], &on[PH_ON_RECOVERY]);
    drop_opposite(delivered, &on[PH_ON_RECOVERY], &on[PH_ON_FAILURE]);
}

/* Returns whether the alert is to be tried again. */
static bool count_failure(struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    int64_t now = ph_wall_ms();
    run->failures++;
    if (!run->first_failure || run->first_failure > now) {
        run->first_failure = now;
        PH_PUBLISH(run->job->jobs, on_keep, run);
    }
    if (now - run->first_failure < ALERT_LIFETIME_MS)
        return true;
    char *what = ph_format("gave up on an alert that has failed for a day (%s)", outcome->result);
    log_loss(run, what);
    free(what);
    return false;
}

/* The queue backs off only while every waiting alert has failed. */
static void decide_alert(struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    struct ph_daemon_job *job = run->job;
    bool again = !outcome->ok && count_failure(run, outcome);
    bool passes =
        job->passing ||
        (again && run->failures > 1 &&
         (run->failures % TRIES_PER_PASS == 0 || next_about(job, run->about, run->id, true)));
    struct ph_job_run *later = passes ? next_about(job, run->about, run->id, false) : NULL;
    if (outcome->ok) {
        job->retries = 0;
        drop_earlier(run);
    }
    if (again)
        requeue(run);
    else
        release(run);
    if ((job->passing = later != NULL)) {
        ph_queue_promote(later);
        return;
    }
    choose_next(job);
    if (again && job->waiting_count == job->failed_count)
        back_off(job, FIRST_RETRY, "retrying");
    else if (again && job->waiting.next == &run->link)
        ph_queue_pause(job, FIRST_RETRY);
}

/* ---- Any run ---- */

static bool restarts(const struct ph_job_run *run, bool ok)
{
    const struct ph_spec *spec = run->job->spec;
    return spec &&
           (spec->restart == PH_RESTART_ALWAYS ||
            (spec->restart == PH_RESTART_ON_FAILURE && !ok)) &&
           (spec->service ? run->service : run->cause != PH_CAUSE_MANUAL) && !run->stop_reason;
}

bool ph_retry_is_left(const struct ph_job_run *run)
{
    return run->retried < run->job->spec->retries && run->cause != PH_CAUSE_MANUAL &&
           !ph_run_is_alert(run) && !run->stop_reason && !run->stopped;
}

void ph_retry_decide(struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    struct ph_daemon_job *job = run->job;
    if (run->outdated && !outcome->ok) {
        ph_retry_stopped(run);
    } else if (ph_run_is_durable(run) && outcome->starved) {
        requeue(run);
        back_off(job, FIRST_RETRY, "retrying");
    } else if (ph_run_is_alert(run)) {
        decide_alert(run, outcome);
    } else if (run->will_retry) {
        requeue(run);
        ph_queue_promote(run);
        back_off(job, FIRST_RETRY, "retrying");
    } else if (restarts(run, outcome->ok)) {
        requeue(run);
        ph_queue_promote(run);
        back_off(job, FIRST_RESTART, outcome->starved ? "retrying" : "restarting");
    } else {
        job->retries = 0;
        release(run);
        if (job->failed_count)
            choose_next(job);
    }
}

void ph_retry_stopped(struct ph_job_run *run)
{
    if (run->outdated)
        log_loss(run, OUTDATED);
    ph_run_forgo_retry(run);
    if (ph_run_is_durable(run) && !run->outdated)
        requeue(run);
    else
        release(run);
}
