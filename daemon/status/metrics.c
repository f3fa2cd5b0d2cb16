#include "daemon/status/metrics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/status/channels.h"
#include "process/memory.h"

/* ---- Counting ---- */

static void on_start(struct ph_subscriber *self, const struct ph_job_run *run)
{
    struct ph_status *status = PH_CONTAINER(self, struct ph_status, metrics);
    if (run->due)
        ph_histogram_add(&status->lateness, ph_now(PH_STEADY) - run->due);
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    (void)self;
    struct ph_daemon_job *job = end->run->job;
    if (end->how != PH_RUN_FINISHED)
        return;
    job->runs++;
    job->failures += !end->outcome->ok;
    job->time_spent += end->outcome->duration;
    job->response_time = end->outcome->response_time;
    if (job->response_time || end->outcome->certificate_expiry || !job->spec->kind->is_check)
        job->certificate_expiry = end->outcome->certificate_expiry;
}

void ph_metrics_open(struct ph_status *status)
{
    status->metrics = (struct ph_subscriber){.on_start = on_start, .on_end = on_end};
    ph_jobs_subscribe(status->jobs, &status->metrics);
    ph_loop_stats_attach(&status->loop_stats, status->jobs->loop);
}

/* ---- Reporting ---- */

enum series {
    RUNS,
    FAILURES,
    SKIPS,
    FAILING,
    RUNNING,
    WAITING,
    LAST_SUCCESS,
    LAST_DURATION,
    DURATION,
    RESPONSE_TIME, /* a job has this and the next two only while it has a value for them */
    CERTIFICATE_EXPIRY,
    LAST_PING,
    SERIES
};

static const char *const families[SERIES][3] = {
    [RUNS] = {"phased_job_runs_total", "counter", "Runs that have ended."},
    [FAILURES] = {"phased_job_failures_total", "counter", "Runs that failed."},
    [SKIPS] = {"phased_job_skips_total", "counter",
               "Runs that were skipped, as missed or overlapping."},
    [FAILING] = {"phased_job_failing", "gauge", "Whether the job is failing."},
    [RUNNING] = {"phased_job_running", "gauge", "Runs in progress."},
    [WAITING] = {"phased_job_queued", "gauge", "Runs that wait to start."},
    [LAST_SUCCESS] = {"phased_job_last_success_timestamp_seconds", "gauge",
                      "When a run last succeeded, or 0."},
    [LAST_DURATION] = {"phased_job_last_duration_seconds", "gauge", "How long the last run took."},
    [DURATION] = {"phased_job_duration_seconds", "summary", "How long runs took."},
    [RESPONSE_TIME] = {"phased_check_response_seconds", "gauge", "How long the last answer took."},
    [CERTIFICATE_EXPIRY] = {"phased_check_certificate_expiry_timestamp_seconds", "gauge",
                            "When the first certificate that the check relied on expires."},
    [LAST_PING] = {"phased_check_last_ping_timestamp_seconds", "gauge",
                   "When the heartbeat was last pinged."},
};

static void begin_family(struct ph_buffer *out, const char *name, const char *type,
                         const char *help)
{
    ph_buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void end_with_seconds(struct ph_buffer *out, uint64_t duration)
{
    ph_buffer_format(out, " %" PRIu64 ".%06" PRIu64 "\n", duration / PH_SECOND,
                     duration % PH_SECOND / 1000);
}

/* Prometheus keeps the label `job` for itself. With no control characters, JSON's quoting fits. */
static void begin_sample(struct ph_buffer *out, const char *name, const char *suffix,
                         const struct ph_daemon_job *job)
{
    PH_BUFFER_TEXTS(out, name, suffix, "{phased_job=");
    ph_buffer_quote(out, job->name);
    ph_buffer_text(out, "}");
}

static void add_job(struct ph_buffer *out, enum series series, const struct ph_daemon_job *job)
{
    const uint64_t values[SERIES] = {job->runs,
                                     job->failures,
                                     job->skips,
                                     job->record.failing,
                                     job->running_count,
                                     job->waiting_count,
                                     (uint64_t)job->record.last_success * PH_MS,
                                     job->record.duration,
                                     job->time_spent,
                                     job->response_time,
                                     (uint64_t)job->certificate_expiry,
                                     (uint64_t)job->record.pings.last * PH_MS};
    if (series >= RESPONSE_TIME && !values[series])
        return;
    begin_sample(out, families[series][0], series == DURATION ? "_sum" : "", job);
    if (series < LAST_SUCCESS || series == CERTIFICATE_EXPIRY)
        ph_buffer_format(out, " %" PRIu64 "\n", values[series]);
    else
        end_with_seconds(out, values[series]);
    if (series == DURATION) {
        begin_sample(out, families[series][0], "_count", job);
        ph_buffer_format(out, " %" PRIu64 "\n", job->runs);
    }
}

static void add_histogram(struct ph_buffer *out, const char *name, const char *help,
                          const struct ph_histogram *histogram)
{
    begin_family(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < PH_BUCKETS; i++)
        ph_buffer_format(out, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name,
                         ph_seconds(ph_bucket_bounds[i]), count += histogram->buckets[i]);
    ph_buffer_format(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n%s_count %" PRIu64 "\n%s_sum", name,
                     histogram->count, name, histogram->count, name);
    end_with_seconds(out, histogram->sum);
}

static void add_number(struct ph_buffer *out, const char *name, const char *help, uint64_t value)
{
    begin_family(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    ph_buffer_format(out, "%s %" PRIu64 "\n", name, value);
}

static void add_channels(const struct ph_jobs *jobs, struct ph_buffer *out)
{
    static const char name[] = "phased_channel_undelivered_messages";
    begin_family(out, name, "gauge", "Messages that the channel has yet to take.");
    struct ph_channel_status *all = ph_status_channels(jobs);
    for (const struct ph_channel_status *channel = all; channel->name; channel++) {
        PH_BUFFER_TEXTS(out, name, "{channel=");
        ph_buffer_quote(out, channel->name);
        ph_buffer_format(out, "} %zu\n", channel->undelivered);
    }
    free(all);
}

static void add_daemon(const struct ph_status *status, struct ph_buffer *out)
{
    static const char phase_name[] = "phased_loop_phase_seconds_total";
    begin_family(out, phase_name, "counter", "Time spent in each phase's callbacks.");
    for (int phase = PH_PHASE_TIMERS; phase <= PH_PHASE_CLOSE; phase++) {
        ph_buffer_format(out, "%s{phase=\"%s\"}", phase_name, ph_loop_stats_phases[phase]);
        end_with_seconds(out, status->loop_stats.in_phase[phase]);
    }
    add_histogram(out, "phased_loop_lag_seconds", "Time in callbacks between two polls.",
                  &status->loop_stats.lag);
    add_histogram(out, "phased_schedule_lateness_seconds",
                  "How long after their time scheduled runs began.", &status->lateness);
    add_channels(status->jobs, out);
    add_number(out, "phased_log_dropped_lines_total", "Lines that the log could not take.",
               status->jobs->log->dropped);
    add_number(out, "phased_state_save_errors_total", "Times that the state could not be saved.",
               status->state->errors);
    add_number(out, "phased_alerts_dropped_total", "Alerts that were given up after a day.",
               status->jobs->dropped_alerts);
    add_number(out, "phased_config_reload_failures_total", "Reloads that were refused.",
               status->refused_reloads);
    add_number(out, "process_resident_memory_bytes", "The daemon's resident size.",
               ph_resident_size(getpid()));
    add_number(out, "process_start_time_seconds", "When the daemon started.",
               (uint64_t)status->started / 1000);
}

bool ph_metrics_continue(const struct ph_status *status, struct ph_metrics_cursor *cursor,
                         struct ph_buffer *out)
{
    enum { JOBS_A_PIECE = 256 };
    if (cursor->series == SERIES)
        return false;
    if (!cursor->series && !cursor->job)
        add_daemon(status, out);
    if (!cursor->job)
        begin_family(out, families[cursor->series][0], families[cursor->series][1],
                     families[cursor->series][2]);
    const struct ph_daemon_job *job = NULL;
    for (int i = 0; i < JOBS_A_PIECE && cursor->job < cursor->config->count; i++) {
        /* Jobs are in their config's order, so only a reload in between calls for a search. */
        const struct ph_spec *spec = &cursor->config->specs[cursor->job++];
        job = job ? ph_job_after(status->jobs, &job->link) : NULL;
        if (!job || job->spec != spec)
            job = ph_job_find(status->jobs, spec->name);
        if (job)
            add_job(out, (enum series)cursor->series, job);
    }
    if (cursor->job == cursor->config->count) {
        cursor->series++;
        cursor->job = 0;
    }
    return true;
}
