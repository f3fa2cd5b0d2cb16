#include "daemon/store/state.h"

#include <sys/param.h>

#include "daemon/jobs/job_state.h"
#include "daemon/jobs/lock.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/run.h"
#include "daemon/store/change.h"
#include "daemon/store/import.h"
#include "daemon/store/schema.h"

/* Checks may pass a thousand times a second, and those results share a transaction. */
#define ROUTINE_DELAY PH_SECOND
/* Alerts and scripts wait no longer than this for a write. */
#define STALL_TIMEOUT (5 * PH_SECOND)

/* ---- Hearing of changes ---- */

static void plan(struct ph_state *state)
{
    if (!state->unsaved || ph_task_active(&state->work.task))
        return;
    /* While the disk refuses writes, only someone who waits for the answer is worth another try. */
    bool urgent = state->broken ? !ph_list_empty(&state->waiters) : state->unsaved == PH_URGENT;
    if (urgent || state->jobs->stopping)
        ph_immediate(state->jobs->loop, &state->starter);
    else if (!ph_task_active(&state->delay.task))
        ph_timer_start(state->jobs->loop, &state->delay, ROUTINE_DELAY);
}

static void changed(struct ph_state *state, enum ph_urgency urgency)
{
    state->unsaved = MAX(state->unsaved, urgency);
    plan(state);
}

static struct ph_state *state_of(struct ph_subscriber *subscriber)
{
    return PH_CONTAINER(subscriber, struct ph_state, subscriber);
}

static void mark(struct ph_state *state, struct ph_daemon_job *job)
{
    if (!ph_linked(&job->changed))
        ph_list_append(&state->changed_jobs, &job->changed);
}

static void on_change(struct ph_subscriber *self, struct ph_daemon_job *job,
                      enum ph_urgency urgency)
{
    mark(state_of(self), job);
    changed(state_of(self), urgency);
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    struct ph_daemon_job *job = end->run->job;
    if (end->how == PH_RUN_CANCELLED)
        return;
    bool routine = job->spec && job->spec->kind->is_check && !end->new_state;
    on_change(self, job, routine ? PH_ROUTINE : PH_URGENT);
}

void ph_state_change(struct ph_state *state, const struct ph_change *change)
{
    ph_changes_add(&state->changes, *change);
    changed(state, PH_URGENT);
}

static void add_change(struct ph_subscriber *self, struct ph_change change)
{
    ph_state_change(state_of(self), &change);
}

static void on_forget(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    add_change(self, (struct ph_change){.type = PH_DELETE_JOB, job->record.name});
}

static void on_keep(struct ph_subscriber *self, const struct ph_job_run *run)
{
    json_t *name = run->job->record.name;
    add_change(self, (struct ph_change){
                         PH_PUT_RUN, name,
                         .run = {run->id, name, run->event, run->about, run->first_failure}});
}

static void on_release(struct ph_subscriber *self, const struct ph_job_run *run)
{
    run->job->unsaved_ends++;
    add_change(self, (struct ph_change){PH_DELETE_RUN, run->job->record.name, .run.id = run->id});
}

static void on_keep_notice(struct ph_subscriber *self, const struct ph_notice *notice)
{
    add_change(self,
               (struct ph_change){PH_PUT_NOTICE, notice->record.job, .notice = notice->record});
}

static void on_release_notice(struct ph_subscriber *self, const struct ph_notice *notice)
{
    add_change(self, (struct ph_change){PH_DELETE_NOTICE, notice->record.job,
                                        .notice.id = notice->record.id});
}

/* ---- Writing them ---- */

static void set_unavailable(struct ph_jobs *jobs, bool unavailable)
{
    if (jobs->store_unavailable == unavailable)
        return;
    jobs->store_unavailable = unavailable;
    PH_EACH_JOB (jobs, job)
        ph_queue_update(job);
}

static void on_stall(struct ph_loop *loop, void *data)
{
    (void)loop;
    set_unavailable(((struct ph_state *)data)->jobs, true);
}

/* Both a run and another process may have changed the state since the write began. */
static void take_saved_state(struct ph_daemon_job *job, const struct ph_change *change)
{
    json_t *state = ph_job_state_merge(change->state.ours, job->state, change->state.merged);
    json_decref(job->state);
    json_decref(job->saved_state);
    job->state = state;
    job->saved_state = json_incref(change->state.merged);
    job->stale &= job->stamp != change->state.stamp;
    ph_job_unlock(job);
}

static struct ph_daemon_job *job_of(struct ph_state *state, const struct ph_change *change)
{
    return ph_table_get(&state->jobs->by_name, json_string_value(change->job));
}

static void confirm_batch(struct ph_state *state)
{
    PH_EACH_CHANGE (&state->batch, change) {
        bool awaited = change->type == PH_MERGE_STATE || change->type == PH_DELETE_RUN;
        struct ph_daemon_job *job = awaited ? job_of(state, change) : NULL;
        if (!job)
            continue;
        if (change->type == PH_MERGE_STATE)
            take_saved_state(job, change);
        else if (job->unsaved_ends)
            job->unsaved_ends--;
        ph_queue_update(job);
    }
}

/* All is tried again but for the webhooks, whose senders are told to do that. */
static void put_batch_back(struct ph_state *state)
{
    struct ph_buffer changes = {0};
    PH_EACH_CHANGE (&state->batch, change) {
        if (change->type == PH_PUT_JOB || change->type == PH_MERGE_STATE) {
            if (job_of(state, change))
                mark(state, job_of(state, change));
        } else if (change->type == PH_PUT_RUN ? change->run.about != NULL
                                              : change->type != PH_PUT_DELIVERY) {
            ph_changes_add(&changes, *change);
        }
    }
    ph_buffer_add(&changes, state->changes.bytes, state->changes.size);
    ph_buffer_free(&state->changes);
    state->changes = changes;
    if (!state->jobs->stopping && (changes.size || !ph_list_empty(&state->changed_jobs)))
        state->unsaved = MAX(state->unsaved, PH_ROUTINE);
}

static void on_written(struct ph_loop *loop, void *data)
{
    struct ph_state *state = data;
    bool failed = state->database.error;
    if (failed && !state->broken)
        ph_log(state->jobs->log, PH_ERROR, NULL,
               "cannot save the state in %s: %s; it is kept in memory meanwhile, and webhooks are "
               "refused",
               state->store.path, state->database.reason.text);
    else if (!failed && state->broken)
        ph_log(state->jobs->log, PH_INFO, NULL, "the state is being saved again");
    state->broken = failed;
    state->errors += failed;
    ph_timer_stop(loop, &state->stall);
    if (failed)
        put_batch_back(state);
    else
        confirm_batch(state);
    ph_changes_free(&state->batch);
    set_unavailable(state->jobs, failed);
    plan(state);
    for (struct ph_link *link; (link = ph_list_shift(&state->saving_for));) {
        struct ph_state_waiter *waiter = PH_CONTAINER(link, struct ph_state_waiter, link);
        waiter->saved = !failed;
        waiter->on_saved(waiter);
    }
}

static void write_batch(void *data)
{
    struct ph_state *state = data;
    ph_database_transact(&state->database, ph_changes_write, &state->batch);
}

static void add_job(struct ph_buffer *batch, struct ph_daemon_job *job)
{
    json_t *name = job->record.name;
    ph_changes_add(batch, (struct ph_change){PH_PUT_JOB, name, .record = ph_runs_record(job)});
    if (job->stale || job->state != job->saved_state)
        ph_changes_add(
            batch, (struct ph_change){PH_MERGE_STATE, name,
                                      .state = {job->saved_state, job->state, NULL, job->stamp}});
}

static void save(struct ph_loop *loop, void *data)
{
    struct ph_state *state = data;
    ph_cancel(loop, &state->starter);
    ph_timer_stop(loop, &state->delay);
    state->unsaved = PH_SAVED;
    state->batch = state->changes;
    state->changes = (struct ph_buffer){0};
    for (struct ph_link *link; (link = ph_list_shift(&state->changed_jobs));)
        add_job(&state->batch, PH_CONTAINER(link, struct ph_daemon_job, changed));
    ph_list_move(&state->saving_for, &state->waiters);
    ph_timer_start(loop, &state->stall, STALL_TIMEOUT);
    /* With no thread to be had, a short wait is better than lost state. */
    if (ph_work_submit(loop, &state->work, write_batch, on_written, state) != 0) {
        write_batch(state);
        on_written(loop, state);
    }
}

void ph_state_await(struct ph_state *state, struct ph_state_waiter *waiter)
{
    ph_list_append(&state->waiters, &waiter->link);
    changed(state, PH_URGENT);
}

bool ph_state_is_idle(const struct ph_state *state)
{
    return !state->unsaved && !ph_task_active(&state->work.task);
}

static size_t count_alerts(struct ph_buffer *changes)
{
    size_t count = 0;
    PH_EACH_CHANGE (changes, change)
        count += change->type == PH_PUT_NOTICE || (change->type == PH_PUT_RUN && change->run.about);
    return count;
}

bool ph_state_describe_loss(struct ph_state *state, struct ph_buffer *text)
{
    if (ph_state_is_idle(state) && !state->changes.size && ph_list_empty(&state->changed_jobs))
        return false;
    size_t alerts = count_alerts(&state->changes) + count_alerts(&state->batch), ends = 0;
    ph_buffer_text(text, "the latest results and schedule times");
    PH_EACH_JOB (state->jobs, job) {
        ends += job->unsaved_ends;
        if (job->state != job->saved_state)
            ph_buffer_format(text, "; changes to the job.state of %s", job->name);
    }
    if (alerts)
        ph_buffer_format(text, "; new alerts, unless already delivered (%zu)", alerts);
    if (ends)
        ph_buffer_format(text, "; the ends of webhooks or alerts, which may run again (%zu)", ends);
    return true;
}

/* ---- Opening and closing ---- */

void ph_state_init(struct ph_state *state, struct ph_jobs *jobs)
{
    state->jobs = jobs;
    state->subscriber = (struct ph_subscriber){.on_end = on_end,
                                               .on_change = on_change,
                                               .on_forget = on_forget,
                                               .on_keep_notice = on_keep_notice,
                                               .on_release_notice = on_release_notice,
                                               .on_keep = on_keep,
                                               .on_release = on_release};
    ph_jobs_subscribe(jobs, &state->subscriber);
    ph_task_init(&state->starter, save, state);
    ph_timer_init(&state->delay, save, state);
    ph_timer_init(&state->stall, on_stall, state);
    ph_list_init(&state->changed_jobs);
    ph_list_init(&state->waiters);
    ph_list_init(&state->deliveries.list);
    ph_list_init(&state->saving_for);
}

/* What could be read of a damaged database goes into the new one. */
static void save_afresh(struct ph_state *state)
{
    PH_EACH_JOB (state->jobs, job) {
        json_decref(job->saved_state);
        job->saved_state = NULL;
        for (struct ph_link *link = job->waiting.next; link != &job->waiting; link = link->next)
            on_keep(&state->subscriber, ph_run_of(link));
    }
    PH_EACH_NOTICE (state->jobs, notice)
        on_keep_notice(&state->subscriber, notice);
}

bool ph_state_load(struct ph_state *state, struct ph_problem *problem)
{
    struct ph_database *database = &state->database;
    struct ph_problem notice = {""};
    state->jobs->lock = state->store.lock;
    state->jobs->stamp = ph_lock_stamp(state->store.lock);
    bool migrates = ph_import_is_due(&state->store);
    bool loaded = ph_schema_open(database, &state->store, &notice, problem);
    if (loaded && migrates && !*notice.text)
        ph_log(state->jobs->log, PH_INFO, NULL, "moved the state of phased 0.1.0 into %s/%s",
               state->store.path, PH_STATE_DATABASE);
    if (loaded) {
        ph_rows_load(database, state->jobs);
        ph_deliveries_load(state);
    }
    if (ph_schema_discard_damaged(database, &state->store, &notice)) {
        loaded = ph_schema_open(database, &state->store, &notice, problem);
        save_afresh(state);
    } else if (loaded && database->error) {
        loaded = ph_problem(problem, "cannot read the state in %s: %s", state->store.path,
                            database->reason.text);
    }
    if (*notice.text)
        ph_log(state->jobs->log, PH_ERROR, NULL, "%s", notice.text);
    return loaded;
}

void ph_state_close(struct ph_state *state)
{
    ph_unlink(&state->subscriber.link);
    ph_changes_free(&state->changes);
    ph_deliveries_free(&state->deliveries);
    ph_database_close(&state->database);
    ph_store_close(&state->store);
}
