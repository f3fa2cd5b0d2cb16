#include "daemon/jobs/retry.h"

#include "daemon/jobs/calls.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/time/duration.h"

#define FIRST_RESTART (250 * PH_MS)
#define FIRST_RETRY PH_SECOND
#define ALERT_LIFETIME_MS (1000LL * PH_DAY_SECONDS)

/* Passing an alert that has failed risks the order, so it is done at only one try in so many. */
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

static void give_up(const struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    json_t *event = json_loads(json_string_value(run->event), JSON_ALLOW_NUL, NULL);
    const char *text = json_string_value(json_object_get(event, "text"));
    run->job->jobs->dropped_alerts++;
    ph_log(run->job->jobs->log, PH_ERROR, run->job->name,
           "gave up on an alert that has failed for a day (%s). It said: %s", outcome->result,
           text ? text : "");
    json_decref(event);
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
    give_up(run, outcome);
    return false;
}

/* Only while every waiting alert has failed does the queue rest between tries. */
static void decide_alert(struct ph_job_run *run, const struct ph_run_outcome *outcome)
{
    struct ph_daemon_job *job = run->job;
    bool again = !outcome->ok && count_failure(run, outcome);
    bool passes = job->passing || (again && (run->failures % TRIES_PER_PASS == 0 ||
                                             next_about(job, run->about, run->id, true)));
    struct ph_job_run *later = passes ? next_about(job, run->about, run->id, false) : NULL;
    if (outcome->ok)
        job->retries = 0;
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
    if (ph_run_is_durable(run) && outcome->starved) {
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
    if (ph_run_is_durable(run))
        requeue(run);
    else
        ph_run_free(run);
}
