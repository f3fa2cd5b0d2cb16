#include "daemon/jobs/pings.h"

#include <sys/param.h>

#include "daemon/jobs/queue.h"
#include "daemon/jobs/subscriber.h"

static void await_ping(struct ph_daemon_job *job, int64_t due)
{
    ph_deadline_set(&job->next, &job->jobs->schedules.pings, (uint64_t)due * PH_MS);
}

/* A run looks at the last ping when it starts, so one that waits stands for any number. */
static void run(struct ph_daemon_job *job)
{
    if (!job->waiting_count && !job->record.paused)
        ph_queue_add(job, PH_CAUSE_SCHEDULE, NULL);
}

void ph_pings_start(struct ph_daemon_job *job)
{
    struct ph_pings *pings = &job->record.pings;
    if (!job->spec->heartbeat || job->spec->disabled) {
        *pings = (struct ph_pings){0};
        return;
    }
    /* A time in the future means that the clock has been set back. */
    int64_t now = ph_wall_ms();
    pings->last = MIN(pings->last, now);
    pings->since = pings->since ? MIN(pings->since, now) : now;
    await_ping(job, ph_ping_due(pings, job->spec->heartbeat));
}

void ph_pings_receive(struct ph_daemon_job *job)
{
    job->record.pings.last = ph_wall_ms();
    PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
    if (job->jobs->stopping)
        return;
    await_ping(job, ph_ping_due(&job->record.pings, job->spec->heartbeat));
    run(job);
}

void ph_pings_resume(struct ph_daemon_job *job)
{
    if (job->spec->heartbeat && !job->spec->disabled)
        run(job);
}

void ph_pings_overdue(struct ph_deadline *deadline, uint64_t now)
{
    struct ph_daemon_job *job = PH_CONTAINER(deadline, struct ph_daemon_job, next);
    await_ping(job, (int64_t)((now + job->spec->heartbeat->within) / PH_MS));
    run(job);
}
