/* Turns what happens to jobs into entries for the writer. */
#include "daemon/history/history.h"

#include <stdlib.h>
#include <sys/param.h>

#include "daemon/history/writer.h"
#include "daemon/jobs/calls.h"
#include "daemon/time/duration.h"

/* How long sums and output wait in memory. A young run's output waits less. */
#define SAVE_DELAY PH_MINUTE

/* A check's successes share a row for a period, which is longer where rows would abound. */
enum { SHORT_PERIOD_MS = 5 * 60 * 1000, MAX_JOBS_FOR_SHORT_PERIOD = 200 };

struct ph_history {
    struct ph_subscriber subscriber;
    struct ph_history_writer writer;
    bool flushed;
};

/* What is not yet written of one job. */
struct ph_job_history {
    struct ph_history *history;
    struct ph_timer timer;
    struct ph_history_period sums; /* within one hour */

    struct ph_history_run successes; /* the row that the next may join, if it has an id */
    int64_t successes_total;
    json_t *result; /* of the last of them */
    bool new_successes, new_output;

    enum { UNTIMED, TIMED_UP, TIMED_DOWN } timed; /* of a service or a heartbeat */
    int64_t counted;    /* milliseconds on the steady clock, up to which that is in `sums` */
    uint64_t refreshed; /* the second on that clock of the last ph_history_refresh_sums() */
};

static struct ph_history_run row_of(const struct ph_job_run *run, const char *state,
                                    int64_t duration)
{
    return (struct ph_history_run){.id = run->history_id,
                                   .cause = ph_run_cause_name(run),
                                   .state = state,
                                   .started = run->started,
                                   .count = 1,
                                   .duration = duration,
                                   .longest = duration};
}

static void add(struct ph_daemon_job *job, struct ph_history_entry entry)
{
    entry.job = json_incref(job->record.name);
    ph_history_writer_add(&job->history->history->writer, entry);
}

/* ---- Saving what has gathered ---- */

static void save_sums(struct ph_daemon_job *job)
{
    struct ph_history_period *sums = &job->history->sums;
    if (sums->runs || sums->up || sums->down)
        add(job, (struct ph_history_entry){PH_ENTRY_PERIOD, .period = *sums});
    *sums = (struct ph_history_period){0};
}

static struct ph_history_period *sums_now(struct ph_daemon_job *job)
{
    int64_t hour = ph_wall_ms() / PH_HISTORY_HOUR * PH_HISTORY_HOUR;
    if (job->history->sums.start != hour)
        save_sums(job);
    job->history->sums.start = hour;
    return &job->history->sums;
}

static void count_time(struct ph_daemon_job *job)
{
    struct ph_job_history *kept = job->history;
    int64_t now = (int64_t)(ph_now(PH_STEADY) / PH_MS);
    if (kept->timed == TIMED_UP)
        sums_now(job)->up += now - kept->counted;
    else if (kept->timed == TIMED_DOWN)
        sums_now(job)->down += now - kept->counted;
    kept->counted = now;
}

static void save_successes(struct ph_daemon_job *job)
{
    struct ph_job_history *kept = job->history;
    if (kept->new_successes)
        add(job, (struct ph_history_entry){PH_ENTRY_RUN, .result = json_incref(kept->result),
                                           .run = kept->successes});
    kept->new_successes = false;
}

static void save_running(const struct ph_job_run *run)
{
    int64_t so_far = MAX(ph_wall_ms() - run->started, 0) * (int64_t)PH_MS;
    struct ph_history_entry entry = {PH_ENTRY_RUN, .run = row_of(run, "running", so_far)};
    ph_run_output_text(&run->output, &entry.output);
    add(run->job, entry);
}

static void save_within(struct ph_daemon_job *job, uint64_t delay)
{
    if (!ph_task_active(&job->history->timer.task))
        ph_timer_start(job->jobs->loop, &job->history->timer, delay);
}

static void save(struct ph_loop *loop, void *data)
{
    struct ph_daemon_job *job = data;
    struct ph_job_history *kept = job->history;
    count_time(job);
    save_sums(job);
    save_successes(job);
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next)
        if (kept->new_output && ph_run_of(link)->history_id)
            save_running(ph_run_of(link));
    kept->new_output = false;
    ph_timer_stop(loop, &kept->timer);
    if (kept->timed)
        save_within(job, SAVE_DELAY);
}

/* ---- Hearing of runs ---- */

static struct ph_history *history_of(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    struct ph_history *history = PH_CONTAINER(self, struct ph_history, subscriber);
    if (!job->history) {
        job->history = ph_allocate(1, sizeof(*job->history));
        job->history->history = history;
        ph_timer_init(&job->history->timer, save, job);
    }
    return history;
}

static void on_start(struct ph_subscriber *self, const struct ph_job_run *run)
{
    struct ph_daemon_job *job = run->job;
    if (job->spec->kind->is_check)
        return;
    ((struct ph_job_run *)run)->history_id = ph_history_writer_id(&history_of(self, job)->writer);
    save_running(run);
    count_time(job);
    job->history->timed = run->service ? TIMED_UP : UNTIMED;
    if (run->service)
        save_within(job, SAVE_DELAY);
}

static void on_line(struct ph_subscriber *self, const struct ph_job_run *run,
                    const struct ph_line *line)
{
    (void)self, (void)line;
    struct ph_daemon_job *job = run->job;
    if (!run->history_id || job->history->new_output)
        return;
    job->history->new_output = true;
    uint64_t age = (uint64_t)MAX(ph_wall_ms() - run->started, 0) * PH_MS;
    ph_timer_start(job->jobs->loop, &job->history->timer, MIN(MAX(age / 4, PH_SECOND), SAVE_DELAY));
}

static bool is_heartbeat(const struct ph_daemon_job *job)
{
    return job->spec && job->spec->kind->is_pinged;
}

/* A heartbeat runs at each ping but only once a `within` in an outage, so its time is counted. */
static void time_heartbeat(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    history_of(self, job);
    count_time(job);
    bool known = job->record.last_run && !ph_job_is_held(job);
    job->history->timed = !known ? UNTIMED : job->record.ok ? TIMED_UP : TIMED_DOWN;
    if (known)
        save_within(job, SAVE_DELAY);
}

static void count_run(const struct ph_run_end *end)
{
    struct ph_history_period *sums = sums_now(end->run->job);
    bool ok = end->outcome->ok;
    sums->runs++;
    sums->failures += !ok;
    sums->total += (int64_t)end->outcome->duration;
    sums->longest = MAX(sums->longest, (int64_t)end->outcome->duration);
    if (!end->run->job->spec->service && !is_heartbeat(end->run->job))
        ++*(ok ? &sums->up : &sums->down);
}

static void add_success(struct ph_history *history, const struct ph_run_end *end)
{
    struct ph_daemon_job *job = end->run->job;
    struct ph_job_history *kept = job->history;
    struct ph_history_run *row = &kept->successes;
    int64_t duration = (int64_t)end->outcome->duration;
    int64_t period =
        job->jobs->config->count > MAX_JOBS_FOR_SHORT_PERIOD ? PH_HISTORY_HOUR : SHORT_PERIOD_MS;
    if (row->id && row->started / period == end->run->started / period) {
        row->duration = (kept->successes_total += duration) / ++row->count;
        row->longest = MAX(row->longest, duration);
    } else {
        save_successes(job);
        *row = row_of(end->run, "ok", duration);
        row->id = ph_history_writer_id(&history->writer);
        kept->successes_total = duration;
    }
    json_decref(kept->result);
    kept->result = json_incref(job->record.result);
    kept->new_successes = true;
    if (row->count == 1)
        save_successes(job);
}

static void add_run(struct ph_history *history, const struct ph_run_end *end)
{
    const struct ph_job_run *run = end->run;
    const char *state = end->how == PH_RUN_STOPPED ? "stopped" : end->outcome->ok ? "ok" : "failed";
    struct ph_history_entry entry = {run->job->jobs->started ? PH_ENTRY_RUN : PH_ENTRY_LOST_RUN,
                                     .result = ph_must(json_string_nocheck(end->outcome->result)),
                                     .run = row_of(run, state, (int64_t)end->outcome->duration)};
    if (!entry.run.id)
        entry.run.id = ph_history_writer_id(&history->writer);
    ph_run_output_text(&run->output, &entry.output);
    save_successes(run->job);
    run->job->history->successes.id = 0;
    add(run->job, entry);
    /* Checks may fail a thousand times a second, and those share a transaction. */
    if (run->history_id)
        ph_history_writer_hurry(&history->writer);
}

static void review_timing(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    if (is_heartbeat(job)) {
        time_heartbeat(self, job);
        return;
    }
    if (!job->history || !job->history->timed)
        return;
    /* A service that nobody wants up is not down, and a reload may have changed the job's kind. */
    bool is_service = job->spec && job->spec->service;
    if (is_service && (job->history->timed == TIMED_UP || !ph_job_is_held(job)))
        return;
    count_time(job);
    job->history->timed = UNTIMED;
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    const struct ph_job_run *run = end->run;
    struct ph_daemon_job *job = run->job;
    if (end->how == PH_RUN_CANCELLED)
        return;
    struct ph_history *history = history_of(self, job);
    bool finished = end->how == PH_RUN_FINISHED, ok = end->outcome->ok;
    if (finished && ok && job->spec->kind->is_check && run->cause != PH_CAUSE_MANUAL &&
        !run->history_id)
        add_success(history, end);
    else
        add_run(history, end);
    if (finished)
        count_run(end);
    if (run->service) {
        count_time(job);
        bool missed = finished && (!ok || job->spec->restart == PH_RESTART_ALWAYS);
        job->history->timed = missed && !ph_job_is_held(job) ? TIMED_DOWN : UNTIMED;
    }
    review_timing(self, job);
    save_within(job, SAVE_DELAY);
}

static void on_change(struct ph_subscriber *self, struct ph_daemon_job *job,
                      enum ph_urgency urgency)
{
    (void)urgency;
    review_timing(self, job);
}

static void on_forget(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    (void)self;
    if (!job->history)
        return;
    save(job->jobs->loop, job);
    ph_timer_stop(job->jobs->loop, &job->history->timer);
    json_decref(job->history->result);
    free(job->history);
    job->history = NULL;
}

/* ---- Asking ---- */

void ph_history_refresh(struct ph_history *history, struct ph_daemon_job *job)
{
    if (job->history)
        save(history->writer.jobs->loop, job);
}

void ph_history_refresh_sums(struct ph_daemon_job *job)
{
    struct ph_job_history *kept = job->history;
    uint64_t second = ph_now(PH_STEADY) / PH_SECOND;
    if (!kept || (!kept->sums.runs && kept->refreshed == second))
        return;
    kept->refreshed = second;
    count_time(job);
    save_sums(job);
}

void ph_history_refresh_runs(struct ph_history *history)
{
    PH_EACH_JOB (history->writer.jobs, job)
        if (job->history)
            save_successes(job);
}

void ph_history_ask(struct ph_history *history, struct ph_history_query *query)
{
    ph_history_writer_ask(&history->writer, query);
}

const struct ph_job_run *ph_history_running(const struct ph_daemon_job *job, int64_t id)
{
    for (struct ph_link *link = job->running.prev; link != &job->running; link = link->prev)
        if (!id || ph_run_of(link)->history_id == id)
            return ph_run_of(link);
    return NULL;
}

int64_t ph_history_id(const struct ph_job_run *run)
{
    return run->history_id;
}

/* ---- Opening and closing ---- */

struct ph_history *ph_history_open(struct ph_jobs *jobs, const struct ph_store *store)
{
    struct ph_history *history = ph_allocate(1, sizeof(*history));
    history->subscriber = (struct ph_subscriber){.on_start = on_start,
                                                 .on_line = on_line,
                                                 .on_end = on_end,
                                                 .on_change = on_change,
                                                 .on_forget = on_forget};
    ph_jobs_subscribe(jobs, &history->subscriber);
    ph_history_writer_open(&history->writer, jobs, store);
    return history;
}

static void forget_all(struct ph_history *history)
{
    PH_EACH_JOB (history->writer.jobs, job)
        on_forget(&history->subscriber, job);
}

bool ph_history_flush(struct ph_history *history)
{
    struct ph_history_writer *writer = &history->writer;
    if (!history->flushed) {
        history->flushed = true;
        forget_all(history);
        ph_history_writer_hurry(writer);
    }
    return !ph_task_active(&writer->work.task) && (!writer->backlog || writer->broken);
}

bool ph_history_close(struct ph_history *history)
{
    if (ph_task_active(&history->writer.work.task))
        return false;
    ph_unlink(&history->subscriber.link);
    forget_all(history);
    ph_history_writer_close(&history->writer);
    free(history);
    return true;
}
