/* A job is fine or failing, and each change between the two calls a job. */
#include <stdlib.h>

#include "daemon/daemon.h"
#include "daemon/event.h"

static json_t *describe(const struct ph_job *job, const struct ph_outcome *outcome,
                        enum ph_edge edge)
{
    struct ph_buffer event = {0};
    if (edge == PH_ON_FAILURE) {
        char *text = ph_format("is failing: %s%s%s", outcome->result,
                               *outcome->last_error ? ": " : "", outcome->last_error);
        ph_event_begin(&event, job->spec, "failure", text);
        free(text);
    } else {
        ph_event_begin(&event, job->spec, "recovery", "has recovered");
    }
    ph_event_add(&event, "result", outcome->result);
    ph_event_add(&event, "stderr", outcome->errors);
    ph_buffer_format(&event, ",\"exit\":%d,\"failures\":%u", outcome->status, job->record.streak);
    return ph_event_end(&event);
}

void ph_alerts_judge(struct ph_job *job, const struct ph_outcome *outcome)
{
    static const struct ph_outcome still_up = {.ok = true, .result = "still running", .errors = ""};
    struct ph_daemon *daemon = job->daemon;
    struct ph_record *record = &job->record;
    if (record->failing ? record->streak > 0 : record->streak < job->spec->fail_after)
        return;

    enum ph_edge edge = record->failing ? PH_ON_RECOVERY : PH_ON_FAILURE;
    struct ph_job *target =
        job->spec->on[edge] ? ph_job_find(daemon, job->spec->on[edge]->name) : NULL;
    enum ph_admission admission = target ? ph_runs_admit(target, PH_CAUSE_ALERT, 0) : PH_ADMITTED;
    /* The change waits with its alert, and the job's next run tries again. */
    if (admission == PH_FULL) {
        ph_log(&daemon->log, PH_WARNING, job->name,
               "its alert waits, since the queue of %s is at its limit of %zu alerts", target->name,
               ph_runs_most_alerts(daemon));
        return;
    }
    record->failing = !record->failing;
    ph_log(&daemon->log, record->failing ? PH_ERROR : PH_INFO, job->name,
           record->failing ? "is failing" : "has recovered");
    ph_state_changed(daemon, PH_URGENT);
    if (admission == PH_BUSY)
        ph_runs_skip(target, "an alert: it is still running, and has `overlap: skip`");
    else if (target)
        ph_runs_queue(target, PH_CAUSE_ALERT, describe(job, outcome ? outcome : &still_up, edge))
            ->about = json_incref(record->name);
}
