#include "daemon/notify/alerts.h"

#include <stdlib.h>

#include "daemon/jobs/calls.h"
#include "daemon/jobs/queue.h"
#include "daemon/kinds/event.h"
#include "daemon/notify/maintenance.h"
#include "daemon/notify/message.h"

static json_t *describe(const struct ph_daemon_job *job, const struct ph_run_outcome *outcome,
                        enum ph_edge edge)
{
    struct ph_buffer event = {0};
    bool fails = edge == PH_ON_FAILURE;
    char *text = ph_message_sentence(job, fails ? PH_NEWS_FAILURE : PH_NEWS_RECOVERY, outcome);
    ph_event_begin(&event, job->spec, fails ? "failure" : "recovery", text);
    free(text);
    ph_event_add(&event, "result", outcome->result);
    ph_event_add(&event, "stderr", outcome->errors);
    ph_buffer_format(&event, ",\"exit\":%d,\"failures\":%u", outcome->status,
                     outcome->ok ? 0 : job->record.streak);
    return ph_event_end(&event);
}

void ph_alerts_judge(struct ph_daemon_job *job, const struct ph_run_outcome *outcome)
{
    struct ph_jobs *jobs = job->jobs;
    struct ph_record *record = &job->record;
    if (record->failing ? !outcome->ok : outcome->ok || record->streak < job->spec->fail_after)
        return;
    if (!record->failing && ph_maintenance_end(job->spec, ph_wall_ms()))
        return;

    enum ph_edge edge = record->failing ? PH_ON_RECOVERY : PH_ON_FAILURE;
    const struct ph_daemon_job *target = ph_calls_blocker(job, edge);
    /* The change waits with its alert, and the job's next run tries again. */
    if (target) {
        ph_log(jobs->log, PH_WARNING, job->name,
               "its alert waits, since the queue of %s is at its limit of %zu alerts", target->name,
               ph_queue_max_alerts(jobs));
        return;
    }
    record->failing = !record->failing;
    ph_log(jobs->log, record->failing ? PH_ERROR : PH_INFO, job->name,
           record->failing ? "is failing" : "has recovered");
    PH_PUBLISH(jobs, on_change, job, PH_URGENT);
    ph_calls_make(job, edge, describe(job, outcome, edge));
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    (void)self;
    if (end->how == PH_RUN_FINISHED)
        ph_alerts_judge(end->run->job, end->outcome);
}

static void on_settled(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    (void)self;
    ph_alerts_judge(job,
                    &(struct ph_run_outcome){.ok = true, .result = "still running", .errors = ""});
}

void ph_alerts_open(struct ph_subscriber *subscriber, struct ph_jobs *jobs)
{
    *subscriber = (struct ph_subscriber){.on_end = on_end, .on_settled = on_settled};
    ph_jobs_subscribe(jobs, subscriber);
}
