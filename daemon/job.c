#include <stdlib.h>
#include <string.h>

#include "daemon/daemon.h"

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

struct ph_job *ph_job_after(struct ph_daemon *daemon, const struct ph_link *link)
{
    return link->next == &daemon->jobs ? NULL : PH_CONTAINER(link->next, struct ph_job, link);
}

struct ph_job *ph_job_named(struct ph_daemon *daemon, const char *name)
{
    struct ph_job *job = ph_table_get(&daemon->by_name, name);
    if (job)
        return job;
    job = ph_allocate(1, sizeof(*job));
    job->daemon = daemon;
    ph_record_set(&job->record.name, name);
    job->name = json_string_value(job->record.name);
    ph_runs_init(job);
    ph_table_set(&daemon->by_name, job->name, job);
    ph_list_append(&daemon->jobs, &job->link);
    return job;
}

struct ph_job *ph_job_find(struct ph_daemon *daemon, const char *name)
{
    struct ph_job *job = ph_table_get(&daemon->by_name, name);
    return job && job->spec ? job : NULL;
}

static void free_job(struct ph_job *job)
{
    ph_appointment_cancel(&job->next);
    ph_runs_forget(job, true);
    ph_table_remove(&job->daemon->by_name, job->name);
    ph_unlink(&job->link);
    ph_record_drop(&job->record);
    free(job);
}

void ph_jobs_free(struct ph_daemon *daemon)
{
    for (struct ph_job *job = ph_job_after(daemon, &daemon->jobs), *next; job; job = next) {
        next = ph_job_after(daemon, &job->link);
        free_job(job);
    }
}

/* Its job.state and its accepted webhooks and alerts are kept, in case it comes back. */
static void retire(struct ph_job *job)
{
    struct ph_daemon *daemon = job->daemon;
    bool announce = job->spec || !daemon->ready;
    if (job->spec) {
        ph_log(&daemon->log, PH_INFO, job->name, "removed");
        ph_runs_wind_down(job, "its job was removed");
    }
    job->spec = NULL;
    ph_appointment_cancel(&job->next);
    ph_runs_forget(job, false);
    json_decref(job->record.result);
    job->record = (struct ph_record){.name = job->record.name, .state = job->record.state};
    if (job->waiting_count && announce)
        ph_log(&daemon->log, PH_WARNING, job->name,
               "is not in the config, so its %zu webhooks or alerts wait for its return",
               job->waiting_count);
    if (!job->running_count && !job->waiting_count && !job->record.state)
        free_job(job);
}

static void adopt(struct ph_job *job, const struct ph_spec *spec, struct ph_stagger *stagger)
{
    struct ph_daemon *daemon = job->daemon;
    const struct ph_spec *former = job->spec;
    bool same = former && former->fingerprint == spec->fingerprint;
    if (!same && daemon->ready)
        ph_log(&daemon->log, PH_INFO, job->name, former ? "changed" : "added");
    if (!same && former && former->service)
        ph_runs_wind_down(job, "its job was changed");
    job->spec = spec;
    if (same) {
        ph_schedule_keep(job);
        return;
    }
    ph_runs_renew(job);
    ph_schedule_start(job, former, stagger);
}

void ph_jobs_adopt(struct ph_daemon *daemon)
{
    const struct ph_config *config = daemon->config;
    for (struct ph_job *job = ph_job_after(daemon, &daemon->jobs), *next; job; job = next) {
        next = ph_job_after(daemon, &job->link);
        if (!ph_table_get(&config->by_name, job->name))
            retire(job);
    }
    /* All are made first, so that no time passes between setting a first beat and keeping it. */
    for (size_t i = 0; i < config->count; i++) {
        struct ph_job *job = ph_job_named(daemon, config->specs[i].name);
        ph_unlink(&job->link);
        ph_list_append(&daemon->jobs, &job->link);
    }
    struct ph_stagger stagger = {ph_now(PH_STEADY), 0};
    for (size_t i = 0; i < config->count; i++)
        adopt(ph_job_named(daemon, config->specs[i].name), &config->specs[i], &stagger);
    ph_runs_dispatch(daemon);
    ph_state_changed(daemon, PH_URGENT);
}
