#include "daemon/jobs/calls.h"

#include <string.h>

#include "daemon/jobs/queue.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/kinds/event.h"

const struct ph_daemon_job *ph_calls_blocker(const struct ph_daemon_job *job, enum ph_edge edge)
{
    const struct ph_targets *targets = &job->spec->on[edge];
    for (size_t i = 0; i < targets->count; i++) {
        const struct ph_daemon_job *target = ph_job_find(job->jobs, targets->specs[i]->name);
        if (target && ph_queue_admit(target, PH_CAUSE_ALERT, 0) == PH_FULL)
            return target;
    }
    return NULL;
}

static const char *refusal(const struct ph_daemon_job *target)
{
    if (target->spec->disabled)
        return "it has `enabled: false`";
    enum ph_admission admission = ph_queue_admit(target, PH_CAUSE_ALERT, 0);
    return admission == PH_BUSY   ? "it is still running, and has `overlap: skip`"
           : admission == PH_FULL ? "its queue is at its limit"
                                  : NULL;
}

void ph_calls_make(struct ph_daemon_job *job, enum ph_edge edge, json_t *event)
{
    const struct ph_targets *targets = &job->spec->on[edge];
    for (size_t i = 0; i < targets->count; i++) {
        struct ph_daemon_job *target = ph_job_find(job->jobs, targets->specs[i]->name);
        const char *reason = target ? refusal(target) : NULL;
        if (reason) {
            struct ph_problem what;
            ph_problem(&what, "%s: %s", edge == PH_ON_SUCCESS ? "a run" : "an alert", reason);
            ph_queue_skip(target, what.text);
        } else if (target) {
            struct ph_job_run *run = ph_queue_add(target, PH_CAUSE_ALERT, json_incref(event));
            run->about = json_incref(job->record.name);
            ph_queue_update(target);
            PH_PUBLISH(job->jobs, on_keep, run);
        }
    }
    json_decref(event);
}

void ph_calls_succeed(struct ph_daemon_job *job, const struct ph_run_outcome *outcome)
{
    if (!job->spec->on[PH_ON_SUCCESS].count)
        return;
    struct ph_buffer event = {0};
    ph_event_begin(&event, job->spec, "success", "has succeeded");
    ph_event_add(&event, "result", outcome->result);
    ph_calls_make(job, PH_ON_SUCCESS, ph_event_end(&event));
}

bool ph_run_is_alert(const struct ph_job_run *run)
{
    static const char success[] = "{\"type\":\"success\"";
    return run->cause == PH_CAUSE_ALERT &&
           strncmp(json_string_value(run->event), success, strlen(success)) != 0;
}

const char *ph_run_cause_name(const struct ph_job_run *run)
{
    return run->cause == PH_CAUSE_ALERT && !ph_run_is_alert(run) ? "success"
                                                                 : ph_cause_name(run->cause);
}
