#include "daemon/jobs/job.h"

#include <string.h>

bool ph_record_set(json_t **slot, const char *text)
{
    if (*slot && strcmp(json_string_value(*slot), text) == 0)
        return false;
    json_decref(*slot);
    *slot = ph_must(json_string_nocheck(text));
    return true;
}

void ph_record_hold(const struct ph_record *record)
{
    json_incref(record->name);
    json_incref(record->state);
    json_incref(record->result);
}

void ph_record_drop(const struct ph_record *record)
{
    json_decref(record->name);
    json_decref(record->state);
    json_decref(record->result);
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
