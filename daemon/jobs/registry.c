#include "daemon/jobs/registry.h"

#include <stdlib.h>

#include "daemon/jobs/queue.h"
#include "daemon/jobs/run.h"
#include "daemon/jobs/schedule.h"
#include "daemon/jobs/subscriber.h"

int ph_jobs_open(struct ph_jobs *jobs)
{
    ph_list_init(&jobs->list);
    ph_list_init(&jobs->subscribers);
    ph_list_init(&jobs->notices);
    for (int i = 0; i < PH_LANES; i++)
        ph_list_init(&jobs->lanes[i].ready);
    ph_task_init(&jobs->dispatcher, ph_runs_start, jobs);
    return ph_schedules_open(jobs);
}

struct ph_daemon_job *ph_job_named(struct ph_jobs *jobs, const char *name)
{
    struct ph_daemon_job *job = ph_table_get(&jobs->by_name, name);
    if (job)
        return job;
    job = ph_allocate(1, sizeof(*job));
    job->jobs = jobs;
    job->stamp = jobs->stamp;
    ph_record_set(&job->record.name, name);
    job->name = json_string_value(job->record.name);
    ph_list_init(&job->running);
    ph_queue_init(job);
    ph_table_set(&jobs->by_name, job->name, job);
    ph_list_append(&jobs->list, &job->link);
    return job;
}

static void free_job(struct ph_daemon_job *job)
{
    ph_deadline_cancel(&job->next);
    ph_queue_cancel(job, PH_CAUSE_ALERT);
    ph_table_remove(&job->jobs->by_name, job->name);
    ph_unlink(&job->link);
    if (ph_linked(&job->changed))
        ph_unlink(&job->changed);
    json_decref(job->record.name);
    json_decref(job->record.result);
    json_decref(job->state);
    json_decref(job->saved_state);
    free(job);
}

void ph_jobs_close(struct ph_jobs *jobs)
{
    for (struct ph_daemon_job *job = ph_job_after(jobs, &jobs->list), *next; job; job = next) {
        next = ph_job_after(jobs, &job->link);
        free_job(job);
    }
    ph_schedules_close(jobs);
}

/* Its job.state and its accepted webhooks and alerts are kept, in case it comes back. */
static void retire(struct ph_daemon_job *job)
{
    struct ph_jobs *jobs = job->jobs;
    bool announce = job->spec || !jobs->started;
    if (job->spec) {
        ph_log(jobs->log, PH_INFO, job->name, "removed");
        ph_runs_wind_down(job, "its job was removed");
    }
    job->spec = NULL;
    job->success_logged = false;
    ph_deadline_cancel(&job->next);
    ph_queue_cancel(job, PH_CAUSE_MANUAL);
    ph_job_clear_if_gone(job);
    if (job->waiting_count && announce)
        ph_log(jobs->log, PH_WARNING, job->name,
               "is not in the config, so its %zu webhooks or alerts wait for its return",
               job->waiting_count);
    bool in_use = job->running_count || job->waiting_count || job->state || job->locked;
    if (!in_use)
        PH_PUBLISH(jobs, on_forget, job);
    if (in_use || job->record.triggered)
        PH_PUBLISH(jobs, on_change, job, PH_URGENT);
    else
        free_job(job);
}

static void adopt(struct ph_daemon_job *job, const struct ph_spec *spec, struct ph_stagger *stagger)
{
    struct ph_jobs *jobs = job->jobs;
    const struct ph_spec *former = job->spec;
    bool same = former && former->fingerprint == spec->fingerprint;
    if (!same && jobs->started)
        ph_log(jobs->log, PH_INFO, job->name, former ? "changed" : "added");
    if (!same && former && former->service)
        ph_runs_wind_down(job, "its job was changed");
    if (!former)
        ph_runs_reprieve(job);
    job->spec = spec;
    if (same) {
        ph_schedule_keep(job);
        return;
    }
    /* A script or a command keeps its schedule, and so a run that has come due. */
    bool keeps_due = (spec->every || spec->cron) && !spec->kind->is_check;
    ph_queue_cancel(job, keeps_due ? PH_CAUSE_START : PH_CAUSE_SCHEDULE);
    if (spec->triggered)
        job->record.triggered = spec->called ? PH_CALLER : PH_OWN_TRIGGER;
    else if (!spec->disabled)
        job->record.triggered = PH_NO_TRIGGER;
    ph_schedule_start(job, former, stagger);
    PH_PUBLISH(jobs, on_change, job, PH_URGENT);
}

bool ph_jobs_is_implied_service(const struct ph_spec *spec)
{
    return spec->service && !spec->triggered && !spec->restart_is_written;
}

void ph_jobs_report_lost_trigger(const struct ph_spec *spec, enum ph_trigger former,
                                 struct ph_buffer *report)
{
    if (former == PH_CALLER)
        ph_buffer_format(report,
                         "%s:%u: no job calls `%s` any more, so it would start now as a service: "
                         "remove it, or write `enabled: false` to turn it off\n",
                         spec->file, spec->line, spec->name);
    else if (former)
        ph_buffer_format(report,
                         "%s:%u: job `%s` has lost its trigger, so it would start now as a "
                         "service: write `enabled: false` to turn it off, or `restart: "
                         "on-failure` to make it a service\n",
                         spec->file, spec->line, spec->name);
}

bool ph_jobs_approve(struct ph_jobs *jobs, const struct ph_config *config, struct ph_buffer *report)
{
    size_t before = report->size;
    for (const struct ph_spec *spec = config->specs; spec < config->specs + config->count; spec++) {
        const struct ph_daemon_job *job = ph_table_get(&jobs->by_name, spec->name);
        if (job && ph_jobs_is_implied_service(spec))
            ph_jobs_report_lost_trigger(spec, job->record.triggered, report);
    }
    return report->size == before;
}

void ph_jobs_adopt(struct ph_jobs *jobs)
{
    const struct ph_config *config = jobs->config;
    for (struct ph_daemon_job *job = ph_job_after(jobs, &jobs->list), *next; job; job = next) {
        next = ph_job_after(jobs, &job->link);
        if (!ph_table_get(&config->by_name, job->name))
            retire(job);
    }
    /* All are made first, so that no time passes between setting a first beat and keeping it. */
    for (size_t i = 0; i < config->count; i++) {
        struct ph_daemon_job *job = ph_job_named(jobs, config->specs[i].name);
        ph_unlink(&job->link);
        ph_list_append(&jobs->list, &job->link);
    }
    struct ph_stagger stagger = {ph_now(PH_STEADY), 0};
    for (size_t i = 0; i < config->count; i++)
        adopt(ph_job_named(jobs, config->specs[i].name), &config->specs[i], &stagger);
    PH_EACH_JOB (jobs, job)
        ph_runs_recover(job);
    jobs->started = true;
    ph_queue_dispatch(jobs);
}

void ph_jobs_stop(struct ph_jobs *jobs)
{
    jobs->stopping = true;
    PH_EACH_JOB (jobs, job) {
        ph_deadline_cancel(&job->next);
        job->record.owed = ph_runs_record(job).owed;
        ph_queue_cancel(job, PH_CAUSE_MANUAL);
        if (job->spec)
            ph_runs_wind_down(job, "the daemon is stopping");
        PH_PUBLISH(jobs, on_change, job, PH_URGENT);
    }
}

bool ph_jobs_are_running(const struct ph_jobs *jobs)
{
    for (int i = 0; i < PH_LANES; i++)
        if (jobs->lanes[i].running)
            return true;
    return false;
}
