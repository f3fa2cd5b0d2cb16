#include "daemon/jobs/actions.h"

#include "daemon/jobs/pings.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/run.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/util/limits.h"

static bool is_serving(const struct ph_daemon_job *job, struct ph_problem *problem)
{
    return !job->jobs->stopping || ph_problem(problem, "the daemon is stopping");
}

struct ph_job_run *ph_action_run(struct ph_daemon_job *job, struct ph_problem *problem)
{
    if (!is_serving(job, problem))
        return NULL;
    enum ph_admission admission = ph_queue_admit(job, PH_CAUSE_MANUAL, 0);
    if (admission == PH_ADMITTED)
        return ph_queue_add(job, PH_CAUSE_MANUAL, NULL);
    ph_problem(problem, "%s",
               admission == PH_BUSY ? "that job has no trigger, and is already running"
                                    : PH_QUEUE_IS_FULL);
    return NULL;
}

/* It waits for any run that is still ending. */
static void start_service(struct ph_daemon_job *job)
{
    ph_queue_cancel(job, PH_CAUSE_START);
    if (!job->waiting_count)
        ph_queue_add(job, PH_CAUSE_START, NULL);
}

static void set_paused(struct ph_daemon_job *job, bool paused)
{
    job->record.paused = paused;
    ph_log(job->jobs->log, PH_INFO, job->name, paused ? "paused" : "resumed");
    PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
    ph_queue_update(job);
}

bool ph_action_pause(struct ph_daemon_job *job, struct ph_problem *problem)
{
    if (!is_serving(job, problem))
        return false;
    if (!job->record.paused)
        set_paused(job, true);
    ph_queue_cancel(job, PH_CAUSE_SCHEDULE);
    if (job->spec->service)
        ph_runs_stop(job, "its job was paused");
    return true;
}

bool ph_action_resume(struct ph_daemon_job *job, struct ph_problem *problem)
{
    if (!is_serving(job, problem))
        return false;
    if (!job->record.paused)
        return !job->spec->disabled ||
               ph_problem(problem, "%s is not paused, but has `enabled: false`", job->name);
    set_paused(job, false);
    ph_pings_resume(job);
    if (job->spec->service && (!job->running_count || ph_run_of(job->running.next)->stop_reason))
        start_service(job);
    return true;
}

bool ph_action_restart(struct ph_daemon_job *job, struct ph_problem *problem)
{
    if (!is_serving(job, problem))
        return false;
    if (ph_job_is_held(job))
        return ph_problem(problem, "%s %s", job->name,
                          job->spec->disabled ? "has `enabled: false`" : "is paused: resume it");
    /* A webhook or an alert that is stopped runs again by itself. */
    bool repeats = job->running_count && ph_run_is_durable(ph_run_of(job->running.next));
    if (job->spec->service)
        start_service(job);
    else if (!repeats && !ph_action_run(job, problem))
        return false;
    ph_runs_stop(job, "an operator restarted it");
    return true;
}

bool ph_action_kill(struct ph_daemon_job *job, struct ph_problem *problem)
{
    ph_runs_kill(job);
    return job->running_count || ph_problem(problem, "%s is not running", job->name);
}
