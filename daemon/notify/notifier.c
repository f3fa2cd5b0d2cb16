#include "daemon/notify/notifier.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/notify/alerts.h"
#include "daemon/notify/maintenance.h"
#include "daemon/notify/message.h"
#include "daemon/util/limits.h"

/* Timers do not follow the wall clock, which may be set meanwhile. */
enum { LONGEST_SLEEP_MS = 60000 };

/* A job's last failed run, while a reminder, the end of maintenance or a lost retry may report it.
 */
struct failure {
    struct ph_link link;
    struct ph_notifier *notifier;
    json_t *job;
    json_t *errors, *last_error, *output; /* NULL after a restart */
    int status;
    bool unjudged; /* it has lost its retry */
    struct ph_timer timer;
};

static void on_timer(struct ph_loop *loop, void *data);

static struct failure *failure_of(struct ph_notifier *notifier, const struct ph_daemon_job *job)
{
    struct failure *failure = ph_table_get(&notifier->failures_by_job, job->name);
    if (failure)
        return failure;
    failure = ph_allocate(1, sizeof(*failure));
    failure->notifier = notifier;
    failure->job = json_incref(job->record.name);
    failure->status = 1;
    ph_timer_init(&failure->timer, on_timer, failure);
    ph_list_append(&notifier->failures, &failure->link);
    ph_table_set(&notifier->failures_by_job, job->name, failure);
    return failure;
}

static void free_failure(struct failure *failure)
{
    if (!failure)
        return;
    ph_timer_stop(failure->notifier->jobs->loop, &failure->timer);
    ph_table_remove(&failure->notifier->failures_by_job, json_string_value(failure->job));
    ph_unlink(&failure->link);
    json_decref(failure->job);
    json_decref(failure->errors);
    json_decref(failure->last_error);
    json_decref(failure->output);
    free(failure);
}

static const char *text_of(const json_t *text)
{
    return text ? json_string_value(text) : "";
}

static struct ph_run_outcome outcome_of(const struct failure *failure,
                                        const struct ph_daemon_job *job)
{
    return (struct ph_run_outcome){.status = failure->status,
                                   .result = text_of(job->record.result),
                                   .errors = text_of(failure->errors),
                                   .last_error = text_of(failure->last_error)};
}

static void tell(struct ph_notifier *notifier, struct ph_daemon_job *job, enum ph_news news,
                 const struct ph_run_outcome *outcome, const char *output)
{
    const struct ph_alerting *alerting = &job->spec->alerting;
    job->record.notified = ph_wall_ms();
    if (news == PH_NEWS_FAILURE)
        job->record.incident = job->record.notified;
    json_t *event = ph_message_event(job, news, outcome, output);
    for (size_t i = 0; i < alerting->channel_count; i++)
        if (news != PH_NEWS_REMINDER ||
            !ph_outboxes_have(&notifier->outboxes, alerting->channels[i], job->name))
            ph_outboxes_add(&notifier->outboxes, alerting->channels[i], job->record.name, event);
    json_decref(event);
    if (news == PH_NEWS_RECOVERY)
        job->record.incident = job->record.notified = 0;
    PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
}

/* Whether maintenance kept a failure quiet that no prompt run will confirm or clear. */
static bool has_held_failure(const struct ph_daemon_job *job)
{
    const struct ph_spec *spec = job->spec;
    bool runs_soon = (spec->kind->is_check && spec->every) ||
                     (spec->service && (job->running_count || job->waiting_count));
    return spec->alerting.window_count && !job->record.failing && !runs_soon &&
           !ph_job_is_held(job) && job->record.streak >= spec->fail_after;
}

/* Says what is due about the job's last failure. Returns when to look again, or 0 for never. */
static int64_t report(struct failure *failure, struct ph_daemon_job *job, int64_t now)
{
    const struct ph_alerting *alerting = &job->spec->alerting;
    const struct ph_record *record = &job->record;
    int64_t quiet_until = ph_maintenance_end(job->spec, now);
    if (quiet_until)
        return quiet_until;
    const struct ph_run_outcome outcome = outcome_of(failure, job);
    if (has_held_failure(job))
        ph_alerts_judge(job, &outcome);
    if (!record->failing || !alerting->channel_count)
        return 0;
    int64_t interval = (int64_t)(alerting->remind / PH_MS);
    if (!record->incident)
        tell(failure->notifier, job, PH_NEWS_FAILURE, &outcome, text_of(failure->output));
    else if (interval && !ph_job_is_held(job) && llabs(now - record->notified) >= interval)
        tell(failure->notifier, job, PH_NEWS_REMINDER, &outcome, text_of(failure->output));
    return !interval ? 0 : (ph_job_is_held(job) ? now : record->notified) + interval;
}

static void review(struct ph_notifier *notifier, struct ph_daemon_job *job)
{
    const struct ph_spec *spec = job->spec;
    if (!(job->record.failing && spec->alerting.channel_count) && !has_held_failure(job)) {
        if (job->record.ok || !spec->retries)
            free_failure(ph_table_get(&notifier->failures_by_job, job->name));
        return;
    }
    struct failure *failure = failure_of(notifier, job);
    int64_t now = ph_wall_ms(), next = report(failure, job, now);
    if (next)
        ph_timer_start(notifier->jobs->loop, &failure->timer,
                       (uint64_t)MIN(MAX(next - now, 1), LONGEST_SLEEP_MS) * PH_MS);
}

static void judge_lost_retry(struct failure *failure, struct ph_daemon_job *job)
{
    const struct ph_run_outcome outcome = outcome_of(failure, job);
    if (failure->unjudged && !job->record.ok)
        ph_alerts_judge(job, &outcome);
    failure->unjudged = false;
}

static void on_timer(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct failure *failure = data;
    struct ph_notifier *notifier = failure->notifier;
    struct ph_daemon_job *job = ph_job_find(notifier->jobs, json_string_value(failure->job));
    if (!job) {
        free_failure(failure);
        return;
    }
    judge_lost_retry(failure, job);
    review(notifier, job);
}

static void hear(struct ph_subscriber *self, struct ph_daemon_job *job,
                 const struct ph_run_outcome *outcome, const struct ph_run_output *output)
{
    struct ph_notifier *notifier = PH_CONTAINER(self, struct ph_notifier, subscriber);
    const struct ph_alerting *alerting = &job->spec->alerting;
    if (!job->record.failing && job->record.incident)
        tell(notifier, job, PH_NEWS_RECOVERY, outcome, "");
    if (!outcome->ok && (alerting->channel_count || alerting->window_count || job->spec->retries)) {
        struct failure *failure = failure_of(notifier, job);
        failure->status = outcome->status;
        ph_record_set(&failure->errors, outcome->errors);
        ph_record_set(&failure->last_error, outcome->last_error);
        char *end = ph_run_output_end(output, PH_MAX_NOTICE_OUTPUT_BYTES);
        ph_record_set(&failure->output, end);
        free(end);
    }
    review(notifier, job);
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    if (end->how == PH_RUN_FINISHED)
        hear(self, end->run->job, end->outcome, &end->run->output);
}

static void on_settled(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    hear(self, job, &(struct ph_run_outcome){.ok = true, .result = "still running"}, NULL);
}

/* It is judged later, since in a reload the jobs that it calls may not be there yet. */
static void on_retry_lost(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    struct failure *failure = failure_of(PH_CONTAINER(self, struct ph_notifier, subscriber), job);
    failure->unjudged = true;
    ph_timer_start(job->jobs->loop, &failure->timer, 0);
}

/* Whether the last daemon ended before it had judged a failure that lost its retry. */
static bool was_left_unjudged(const struct ph_daemon_job *job)
{
    const struct ph_spec *spec = job->spec;
    return spec->retries && !spec->alerting.window_count && !job->record.failing &&
           job->record.streak >= spec->fail_after;
}

void ph_notifier_review(struct ph_notifier *notifier)
{
    PH_EACH_JOB (notifier->jobs, job) {
        if (!job->spec)
            continue;
        if (was_left_unjudged(job))
            failure_of(notifier, job)->unjudged = true;
        struct failure *failure = ph_table_get(&notifier->failures_by_job, job->name);
        if (failure)
            judge_lost_retry(failure, job);
        review(notifier, job);
    }
}

static bool notifies(const struct ph_spec *spec, const char *channel)
{
    for (size_t i = 0; spec && i < spec->alerting.channel_count; i++)
        if (strcmp(spec->alerting.channels[i], channel) == 0)
            return true;
    return false;
}

/* Tells the channels that `spec` has and `except` lacks. Either may be NULL. */
static void tell_difference(struct ph_notifier *notifier, const struct ph_daemon_job *job,
                            enum ph_news news, const struct ph_spec *spec,
                            const struct ph_spec *except)
{
    const struct failure *failure = failure_of(notifier, job);
    const struct ph_run_outcome outcome = outcome_of(failure, job);
    const char *output = news == PH_NEWS_FAILURE ? text_of(failure->output) : "";
    for (size_t i = 0; spec && i < spec->alerting.channel_count; i++) {
        const char *channel = spec->alerting.channels[i];
        if (notifies(except, channel) ||
            !ph_table_get(&job->jobs->config->channels_by_name, channel))
            continue;
        json_t *event = ph_message_event(job, news, &outcome, output);
        ph_outboxes_add(&notifier->outboxes, channel, job->record.name, event);
        json_decref(event);
    }
}

void ph_notifier_hand_over(struct ph_notifier *notifier)
{
    PH_EACH_JOB (notifier->jobs, job) {
        if (!job->spec || !job->record.incident)
            continue;
        const struct ph_spec *next = ph_table_get(&job->jobs->config->by_name, job->name);
        tell_difference(notifier, job, PH_NEWS_CLOSED, job->spec, next);
        tell_difference(notifier, job, PH_NEWS_FAILURE, next, job->spec);
        if (!next)
            free_failure(ph_table_get(&notifier->failures_by_job, job->name));
        if (!next || !next->alerting.channel_count)
            job->record.incident = job->record.notified = 0;
        PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
    }
}

void ph_notifier_open(struct ph_notifier *notifier, struct ph_jobs *jobs)
{
    notifier->jobs = jobs;
    notifier->subscriber = (struct ph_subscriber){
        .on_end = on_end, .on_settled = on_settled, .on_retry_lost = on_retry_lost};
    ph_jobs_subscribe(jobs, &notifier->subscriber);
    ph_list_init(&notifier->failures);
    ph_outboxes_open(&notifier->outboxes, jobs);
}

void ph_notifier_close(struct ph_notifier *notifier)
{
    struct ph_link *list = &notifier->failures;
    ph_unlink(&notifier->subscriber.link);
    for (struct ph_link *link = list->next, *next; link != list; link = next) {
        next = link->next;
        free_failure(PH_CONTAINER(link, struct failure, link));
    }
    ph_outboxes_close(&notifier->outboxes);
}
