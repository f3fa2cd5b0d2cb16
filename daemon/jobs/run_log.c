#include "daemon/jobs/run_log.h"

#include "daemon/time/duration.h"

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    (void)self;
    struct ph_daemon_job *job = end->run->job;
    struct ph_log *log = job->jobs->log;
    const struct ph_run_outcome *outcome = end->outcome;
    if (outcome->warning)
        ph_log(log, PH_WARNING, job->name, "%s", outcome->warning);
    if (outcome->detached && end->run->service && end->how == PH_RUN_FINISHED &&
        !job->spec->at_start)
        ph_log(log, PH_WARNING, job->name,
               "%s: keep a service in the foreground, so that it can be stopped and restarted",
               outcome->detached);
    else if (outcome->detached)
        ph_log(log, PH_INFO, job->name, "%s", outcome->detached);
    if (end->how == PH_RUN_STOPPED)
        ph_log(log, PH_INFO, job->name, "ended: %s", outcome->result);
    if (end->how != PH_RUN_FINISHED)
        return;
    /* Checks may pass a thousand times a second, so only a change is worth a line. */
    if (!outcome->ok && !outcome->duration)
        ph_log(log, PH_ERROR, job->name, "failed: %s", outcome->result);
    else if (!outcome->ok)
        ph_log(log, PH_ERROR, job->name, "failed after %s: %s",
               ph_duration_format(outcome->duration).text, outcome->result);
    else if (!job->spec->kind->is_check || !job->success_logged)
        ph_log(log, PH_INFO, job->name, "finished in %s: %s",
               ph_duration_format(outcome->duration).text, outcome->result);
    job->success_logged = outcome->ok;
}

void ph_run_log_open(struct ph_subscriber *subscriber, struct ph_jobs *jobs)
{
    subscriber->on_end = on_end;
    ph_jobs_subscribe(jobs, subscriber);
}
