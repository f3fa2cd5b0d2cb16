#include "daemon/jobs/job.h"

#include <string.h>

#include "daemon/jobs/lock.h"

const char *ph_cause_name(enum ph_cause cause)
{
    static const char *const names[] = {[PH_CAUSE_START] = "start",
                                        [PH_CAUSE_SCHEDULE] = "schedule",
                                        [PH_CAUSE_MANUAL] = "manual",
                                        [PH_CAUSE_WEBHOOK] = "webhook",
                                        [PH_CAUSE_ALERT] = "alert"};
    _Static_assert(PH_COUNT(names) == 5, "each cause needs a name");
    return names[cause];
}

bool ph_record_set(json_t **slot, const char *text)
{
    if (*slot && strcmp(json_string_value(*slot), text) == 0)
        return false;
    json_decref(*slot);
    *slot = ph_must(json_string_nocheck(text));
    return true;
}

void ph_job_unlock(struct ph_daemon_job *job)
{
    if (!job->locked || job->running_count || job->state != job->saved_state)
        return;
    job->locked = false;
    ph_lock_release(job->jobs->lock, job->name);
}

struct ph_daemon_job *ph_job_after(struct ph_jobs *jobs, const struct ph_link *link)
{
    return link->next == &jobs->list ? NULL : PH_CONTAINER(link->next, struct ph_daemon_job, link);
}

struct ph_daemon_job *ph_job_find(struct ph_jobs *jobs, const char *name)
{
    struct ph_daemon_job *job = ph_table_get(&jobs->by_name, name);
    return job && job->spec ? job : NULL;
}

void ph_job_clear_if_gone(struct ph_daemon_job *job)
{
    if (job->spec || job->running_count)
        return;
    json_decref(job->record.result);
    job->record = (struct ph_record){.name = job->record.name, .triggered = job->record.triggered};
}
