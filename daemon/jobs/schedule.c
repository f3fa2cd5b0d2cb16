#include "daemon/jobs/schedule.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/sha256.h"
#include "daemon/jobs/pings.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/time/duration.h"
#include "daemon/util/limits.h"

/* A run is missed when it is later than this, or than the next one and a second. */
#define TOO_LATE PH_MINUTE

/* A clock that goes back further than this was wrong before, and is not waited for. */
enum { LONGEST_REPEAT = 2 * PH_DAY_SECONDS };

static void trigger(struct ph_daemon_job *job, uint64_t due)
{
    if (job->record.paused)
        return;
    enum ph_admission admission = ph_queue_admit(job, PH_CAUSE_SCHEDULE, 0);
    if (admission == PH_ADMITTED)
        ph_queue_add(job, PH_CAUSE_SCHEDULE, NULL)->due = due;
    else if (admission == PH_FULL)
        ph_queue_skip(job, "a run: " PH_QUEUE_IS_FULL);
    else
        ph_queue_skip(job, job->running_count || !job->waiting_count
                               ? "a run: the last one is still running"
                               : "a run: the last one is still waiting");
}

/* However many times have passed, at most one run makes up for them. */
static void miss(struct ph_daemon_job *job, uint64_t late)
{
    if (job->record.paused)
        return;
    char *what = ph_format("a run that was missed %s ago", ph_duration_format(late).text);
    if (job->spec->run_missed) {
        ph_log(job->jobs->log, PH_INFO, job->name, "making up for %s", what);
        trigger(job, 0);
    } else {
        ph_queue_skip(job, what);
    }
    free(what);
}

static void come_due(struct ph_daemon_job *job, uint64_t late, bool overtaken)
{
    if (late > TOO_LATE || (overtaken && late > PH_SECOND))
        miss(job, late);
    else
        trigger(job, ph_now(PH_STEADY) - late);
}

/*
 * How long `jitter` puts off the run of this time, always less than the gap to the next. It is a
 * hash, so that a reload or a restart keeps it, and other jobs and machines get another.
 */
static uint64_t delay_of(const struct ph_daemon_job *job, uint64_t time, uint64_t gap)
{
    if (!job->spec->jitter)
        return 0;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof(host));
    struct ph_sha256 hash;
    ph_sha256_start(&hash);
    ph_sha256_add(&hash, host, sizeof(host));
    ph_sha256_add(&hash, &time, sizeof(time));
    ph_sha256_add(&hash, job->name, strlen(job->name));
    uint64_t digest;
    ph_sha256_finish(&hash, &digest, sizeof(digest));
    return digest % MIN(job->spec->jitter, gap);
}

/* ---- every ---- */

static void await_beat(struct ph_daemon_job *job, uint64_t beat)
{
    job->delay = delay_of(job, beat, job->spec->every);
    ph_deadline_set(&job->next, &job->jobs->schedules.beats, beat + job->delay);
}

static void on_beat(struct ph_deadline *deadline, uint64_t now)
{
    struct ph_daemon_job *job = PH_CONTAINER(deadline, struct ph_daemon_job, next);
    uint64_t late = now - deadline->due, period = job->spec->every;
    uint64_t since = late % period + job->delay;
    await_beat(job, now - since + period);
    come_due(job, late, late >= period);
    if (job->spec->kind->is_check)
        return;
    job->record.beat = ph_wall_ms() - (int64_t)(since / PH_MS);
    PH_PUBLISH(job->jobs, on_change, job, PH_URGENT);
}

/* Like start_cron(), returns how long ago the first time that has passed was, or 0. */
static uint64_t start_beat(struct ph_daemon_job *job, const struct ph_spec *former,
                           struct ph_stagger *stagger)
{
    struct ph_deadline_queue *beats = &job->jobs->schedules.beats;
    struct ph_record *record = &job->record;
    uint64_t period = job->spec->every;
    if (!record->beat)
        record->beat = record->last_run;
    if (job->spec->kind->is_check || !record->beat) {
        record->beat = 0;
        await_beat(job, stagger->start + stagger->offset % period);
        stagger->offset += PH_MS;
        return 0;
    }
    if (former && former->every == period)
        return 0;
    /* A beat in the future means that the clock has been set back. */
    int64_t now = ph_wall_ms();
    uint64_t since = (uint64_t)MAX(now - record->beat, 0) * PH_MS;
    if (since / period == 1 && since % period < job->spec->jitter) {
        /* The beat has come, and its run may still be made. */
        job->delay = since - period;
        ph_deadline_set(&job->next, beats, ph_now(PH_STEADY));
        return 0;
    }
    await_beat(job, ph_now(PH_STEADY) + period - since % period);
    record->beat = now - (int64_t)(since % period / PH_MS);
    return since < period ? 0 : MAX(since - period, 1);
}

/* ---- cron ---- */

static int64_t next_time(const struct ph_daemon_job *job)
{
    return ph_cron_next(job->spec->cron, job->spec->zone, job->record.scheduled);
}

/* When the run of a cron time is due, in nanoseconds. */
static uint64_t due_at(const struct ph_daemon_job *job, int64_t time)
{
    const struct ph_spec *spec = job->spec;
    int64_t gap = spec->jitter ? ph_cron_next(spec->cron, spec->zone, time) - time : 0;
    gap = MIN(gap, (int64_t)(spec->jitter / PH_SECOND) + 1);
    return (uint64_t)time * PH_SECOND + delay_of(job, (uint64_t)time, (uint64_t)gap * PH_SECOND);
}

static void await_time(struct ph_daemon_job *job)
{
    int64_t now = ph_wall_ms() / 1000;
    if (job->record.scheduled > now + LONGEST_REPEAT) {
        ph_log(job->jobs->log, PH_WARNING, job->name,
               "the clock went back by more than two days, so its schedule starts afresh");
        job->record.scheduled = now;
    }
    int64_t next = next_time(job);
    ph_deadline_cancel(&job->next);
    if (next < (int64_t)(UINT64_MAX / PH_SECOND))
        ph_deadline_set(&job->next, &job->jobs->schedules.times, due_at(job, next));
}

static void on_time(struct ph_deadline *deadline, uint64_t now)
{
    struct ph_daemon_job *job = PH_CONTAINER(deadline, struct ph_daemon_job, next);
    uint64_t late = now - deadline->due;
    job->record.scheduled = (int64_t)(deadline->due / PH_SECOND);
    bool overtaken = late >= PH_SECOND && next_time(job) <= (int64_t)(now / PH_SECOND);
    if (overtaken || !job->spec->jitter)
        job->record.scheduled = (int64_t)(now / PH_SECOND);
    await_time(job);
    come_due(job, late, overtaken);
    bool routine = job->spec->kind->is_check && !job->spec->run_missed;
    PH_PUBLISH(job->jobs, on_change, job, routine ? PH_ROUTINE : PH_URGENT);
}

static uint64_t start_cron(struct ph_daemon_job *job, const struct ph_spec *former)
{
    int64_t now = ph_wall_ms() / 1000;
    /* A time that came while the config was being reloaded is still to be run. */
    bool pending =
        former && former->cron && job->next.queue && job->next.due / PH_SECOND <= (uint64_t)now;
    /* So is one whose run `jitter` has put off. */
    if (job->spec->jitter && job->record.scheduled && next_time(job) <= now &&
        (pending || due_at(job, next_time(job)) > ph_now(PH_WALL))) {
        await_time(job);
        return 0;
    }
    uint64_t late = job->record.scheduled && next_time(job) <= now
                        ? MAX((uint64_t)(now - next_time(job)) * PH_SECOND, 1)
                        : 0;
    job->record.scheduled =
        MAX(job->record.scheduled, pending ? (int64_t)(job->next.due / PH_SECOND) - 1 : now);
    await_time(job);
    return late;
}

static void watch_for_steps(const struct ph_schedules *schedules)
{
    const struct itimerspec far_off = {.it_value.tv_sec = (time_t)(INT64_MAX / PH_SECOND) - 1};
    timerfd_settime(schedules->steps_fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &far_off,
                    NULL);
}

static void on_step(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_jobs *jobs = data;
    uint64_t expirations;
    if (read(jobs->schedules.steps_fd, &expirations, sizeof(expirations)) < 0)
        watch_for_steps(&jobs->schedules);
    PH_EACH_JOB (jobs, job)
        if (job->next.queue == &jobs->schedules.times)
            await_time(job);
}

/* ---- Both ---- */

void ph_schedule_start(struct ph_daemon_job *job, const struct ph_spec *former,
                       struct ph_stagger *stagger)
{
    const struct ph_spec *spec = job->spec;
    struct ph_record *record = &job->record;
    uint64_t late = 0;
    int64_t owed = spec->run_missed && record->running ? record->running : record->owed;
    if (!spec->cron && !spec->every)
        ph_deadline_cancel(&job->next);
    ph_pings_start(job);
    if (spec->cron) {
        record->beat = 0;
        late = start_cron(job, former);
    } else if (spec->every) {
        record->scheduled = 0;
        late = start_beat(job, former, stagger);
    } else {
        record->scheduled = 0;
        record->owed = spec->disabled ? owed : 0;
        if (spec->service)
            ph_queue_add(job, PH_CAUSE_START, NULL);
        return;
    }
    record->owed = 0;
    if (owed)
        late = MAX(late, (uint64_t)MAX(ph_wall_ms() - owed, 1) * PH_MS);
    if (late && (!job->jobs->started || (owed && former && former->disabled)))
        miss(job, late);
}

void ph_schedule_keep(struct ph_daemon_job *job)
{
    if (job->spec->cron)
        start_cron(job, job->spec);
}

int64_t ph_schedule_next(const struct ph_daemon_job *job)
{
    const struct ph_deadline_queue *queue = job->next.queue;
    if (!queue || job->record.paused)
        return 0;
    uint64_t shift = queue->clock == PH_WALL ? 0 : ph_now(PH_WALL) - ph_now(queue->clock);
    return (int64_t)((job->next.due + shift) / PH_MS);
}

int ph_schedules_open(struct ph_jobs *jobs)
{
    struct ph_schedules *schedules = &jobs->schedules;
    int error = ph_deadline_queue_open(&schedules->beats, jobs->loop, PH_STEADY, on_beat);
    if (error ||
        (error = ph_deadline_queue_open(&schedules->times, jobs->loop, PH_WALL, on_time)) ||
        (error = ph_deadline_queue_open(&schedules->pings, jobs->loop, PH_WALL, ph_pings_overdue)))
        return error;
    if ((schedules->steps_fd = timerfd_create(PH_WALL, TFD_CLOEXEC | TFD_NONBLOCK)) < 0)
        return -errno;
    watch_for_steps(schedules);
    ph_watch_init(&schedules->steps, schedules->steps_fd, on_step, jobs);
    return ph_watch_start(jobs->loop, &schedules->steps, PH_READABLE);
}

void ph_schedules_close(struct ph_jobs *jobs)
{
    struct ph_schedules *schedules = &jobs->schedules;
    ph_deadline_queue_close(&schedules->beats);
    ph_deadline_queue_close(&schedules->times);
    ph_deadline_queue_close(&schedules->pings);
    if (!ph_task_active(&schedules->steps.task))
        return;
    ph_watch_stop(jobs->loop, &schedules->steps);
    close(schedules->steps_fd);
}
