#include "daemon/status/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/jobs/schedule.h"
#include "daemon/log/mask.h"
#include "daemon/status/channels.h"
#include "process/memory.h"

static void add_text(struct ph_buffer *out, const char *key, const char *text)
{
    PH_BUFFER_TEXTS(out, ",\"", key, "\":", text ? "" : "null");
    if (text)
        ph_buffer_quote(out, text);
}

static void add_time(struct ph_buffer *out, const char *key, const struct ph_zone *zone,
                     int64_t milliseconds)
{
    if (milliseconds)
        add_text(out, key, ph_timestamp(zone, milliseconds, false).text);
    else
        add_text(out, key, NULL);
}

const char *ph_status_of(const struct ph_daemon_job *job)
{
    if (job->running_count)
        return "running";
    if (ph_job_is_held(job))
        return job->spec->disabled ? "disabled" : "paused";
    return ph_task_active(&job->back_off.task) ? "backoff" : job->waiting_count ? "queued" : "idle";
}

int64_t ph_status_next(const struct ph_daemon_job *job)
{
    if (!ph_task_active(&job->back_off.task) || !job->waiting_count || ph_job_is_held(job))
        return ph_schedule_next(job);
    return (int64_t)((job->back_off_end + ph_now(PH_WALL) - ph_now(CLOCK_MONOTONIC)) / PH_MS);
}

struct ph_service_usage ph_status_usage(const struct ph_daemon_job *job)
{
    const struct ph_job_run *run = ph_history_running(job, 0);
    if (!run || !run->service || !run->execution->pid || run->execution->finished)
        return (struct ph_service_usage){0};
    pid_t pid = run->execution->pid;
    return (struct ph_service_usage){pid, ph_loop_now(job->jobs->loop) - run->execution->started,
                                     ph_resident_size(pid) + ph_descendants_resident(pid)};
}

static void add_usage(struct ph_buffer *out, struct ph_service_usage usage)
{
    if (usage.pid)
        ph_buffer_format(out, ",\"pid\":%d,\"uptime\":%.3f,\"memory\":%" PRIu64, usage.pid,
                         ph_seconds(usage.uptime), usage.memory);
    else
        ph_buffer_text(out, ",\"pid\":null,\"uptime\":null,\"memory\":null");
}

static void describe_job(const struct ph_daemon_job *job, struct ph_buffer *out)
{
    const struct ph_record *record = &job->record;
    const struct ph_zone *zone = &job->spec->config->zone;
    ph_buffer_quote(out, job->name);
    ph_buffer_format(out,
                     ":{\"state\":\"%s\",\"runs\":%" PRIu64 ",\"failures\":%" PRIu64
                     ",\"skips\":%" PRIu64 ",\"failing\":%s,\"running\":%zu,\"queued\":%zu",
                     ph_status_of(job), job->runs, job->failures, job->skips,
                     record->failing ? "true" : "false", job->running_count, job->waiting_count);
    add_time(out, "last_run", zone, record->last_run);
    if (record->last_run)
        ph_buffer_format(out, ",\"last_ok\":%s,\"last_duration\":%.6f",
                         record->ok ? "true" : "false", ph_seconds(record->duration));
    else
        ph_buffer_text(out, ",\"last_ok\":null,\"last_duration\":null");
    add_text(out, "last_result", json_string_value(record->result));
    add_time(out, "last_success", zone, record->last_success);
    add_time(out, "next", zone, ph_status_next(job));
    ph_buffer_format(out, ",\"paused\":%s", record->paused ? "true" : "false");
    if (job->spec->service)
        add_usage(out, ph_status_usage(job));
    ph_buffer_text(out, "}");
}

static void describe_channels(const struct ph_jobs *jobs, struct ph_buffer *out)
{
    struct ph_channel_status *all = ph_status_channels(jobs);
    for (const struct ph_channel_status *channel = all; channel->name; channel++) {
        ph_buffer_text(out, channel == all ? "" : ",");
        ph_buffer_quote(out, channel->name);
        ph_buffer_format(out, ":{\"undelivered\":%zu", channel->undelivered);
        add_text(out, "last_error", channel->error);
        ph_buffer_text(out, "}");
    }
    free(all);
}

char *ph_status_address(const struct ph_status *status)
{
    return status->address ? ph_masked_line(status->address) : NULL;
}

void ph_status_describe(const struct ph_status *status, struct ph_buffer *out)
{
    char *address = ph_status_address(status);
    ph_buffer_format(out, "{\"pid\":%d,\"version\":\"%s\"", getpid(), PACKAGE_VERSION);
    add_time(out, "started", &status->jobs->config->zone, status->started);
    add_text(out, "listen", address);
    ph_buffer_format(out, ",\"stopping\":%s,\"jobs\":{", status->jobs->stopping ? "true" : "false");
    const char *comma = "";
    PH_EACH_JOB (status->jobs, job) {
        if (!job->spec)
            continue;
        ph_buffer_text(out, comma);
        describe_job(job, out);
        comma = ",";
    }
    ph_buffer_text(out, "},\"channels\":{");
    describe_channels(status->jobs, out);
    ph_buffer_text(out, "}}\n");
    free(address);
}
