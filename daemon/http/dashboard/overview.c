/* /api/overview: a page of jobs, the next runs, the undelivered alerts and the loop's time. */
#include "daemon/http/dashboard/answers.h"
#include "daemon/http/dashboard/listing.h"
#include "daemon/jobs/notice.h"
#include "daemon/jobs/schedule.h"

enum { RECENT_RUNS = 20, UPCOMING = 8, SHOWN_ALERTS = 10, DAY_HOURS = 24 };

static void add_counts(struct ph_buffer *out, struct ph_jobs *jobs)
{
    int64_t failing = 0, running = 0, paused = 0;
    PH_EACH_JOB (jobs, job) {
        failing += job->spec && job->record.failing;
        running += job->spec && job->running_count;
        paused += job->spec && job->record.paused;
    }
    ph_json_open(out, "counts", "{");
    ph_json_number(out, "all", (int64_t)jobs->config->count);
    ph_json_number(out, "failing", failing);
    ph_json_number(out, "running", running);
    ph_json_number(out, "paused", paused);
    ph_buffer_text(out, "}");
}

static void add_upcoming(struct ph_buffer *out, struct ph_jobs *jobs)
{
    struct {
        const char *name;
        int64_t next;
    } soonest[UPCOMING + 1];
    size_t count = 0;
    PH_EACH_JOB (jobs, job) {
        int64_t next = job->spec ? ph_schedule_next(job) : 0;
        if (!next)
            continue;
        size_t i = count;
        for (; i && next < soonest[i - 1].next; i--)
            soonest[i] = soonest[i - 1];
        soonest[i].name = job->name;
        soonest[i].next = next;
        count += count < UPCOMING;
    }
    ph_json_open(out, "upcoming", "[");
    for (size_t i = 0; i < count; i++) {
        ph_json_open(out, NULL, "{");
        ph_json_text(out, "name", soonest[i].name);
        ph_json_number(out, "next", soonest[i].next);
        ph_buffer_text(out, "}");
    }
    ph_buffer_text(out, "]");
}

struct alert_list {
    struct ph_buffer *out;
    int64_t count;
};

static void add_alert(struct alert_list *list, const char *via, const char *about, int64_t since,
                      const char *error)
{
    if (list->count++ >= SHOWN_ALERTS)
        return;
    ph_json_open(list->out, NULL, "{");
    ph_json_text(list->out, "via", via);
    ph_json_text(list->out, "about", about);
    ph_json_number(list->out, "failing_since", since);
    ph_json_text(list->out, "error", error);
    ph_buffer_text(list->out, "}");
}

static void add_alert_runs(struct alert_list *list, struct ph_link *runs)
{
    for (struct ph_link *link = runs->next; link != runs; link = link->next) {
        const struct ph_job_run *run = ph_run_of(link);
        if (run->cause == PH_CAUSE_ALERT)
            add_alert(list, run->job->name, json_string_value(run->about), run->first_failure,
                      run->first_failure ? json_string_value(run->job->record.result) : NULL);
    }
}

static void add_alerts(struct ph_buffer *out, const struct ph_status *status)
{
    struct alert_list list = {out, 0};
    ph_json_open(out, "alerts", "{\"first\":[");
    PH_EACH_NOTICE (status->jobs, notice)
        add_alert(&list, json_string_value(notice->record.channel),
                  json_string_value(notice->record.job), notice->record.first_failure,
                  notice->error);
    PH_EACH_JOB (status->jobs, job) {
        add_alert_runs(&list, &job->running);
        add_alert_runs(&list, &job->waiting);
    }
    ph_buffer_text(out, "]");
    ph_json_number(out, "count", list.count);
    ph_buffer_text(out, "}");
}

static void add_loop(struct ph_buffer *out, const struct ph_status *status)
{
    ph_json_open(out, "loop", "{");
    ph_json_number(out, "started", status->started);
    ph_json_open(out, "phases", "{");
    for (int phase = PH_PHASE_TIMERS; phase <= PH_PHASE_CLOSE; phase++)
        ph_json_duration(out, ph_loop_stats_phases[phase], status->loop_stats.in_phase[phase]);
    ph_buffer_text(out, "}}");
}

static void add_history(const struct ph_view *view, struct ph_database *database,
                        struct ph_buffer *out)
{
    const struct ph_listing *listing = view->data;
    ph_json_open(out, "history", "[");
    for (size_t i = 0; i < listing->count; i++) {
        const char *job = listing->names[i];
        ph_json_open(out, NULL, "{");
        ph_json_runs(out, database, (struct ph_history_filter){.job = job, .limit = RECENT_RUNS});
        ph_json_uptime(
            out, "uptime",
            ph_history_periods(database, job, PH_HISTORY_HOUR, view->now, DAY_HOURS, NULL));
        ph_buffer_text(out, "}");
    }
    ph_buffer_text(out, "]");
    ph_json_end(out, database);
}

enum MHD_Result ph_show_overview(struct ph_view *view)
{
    const struct ph_site *site = view->request->site;
    const struct ph_listing *listing =
        ph_list_jobs(view, ph_argument(view->request, "find"), false);
    struct ph_buffer *out = &view->text;
    add_counts(out, site->jobs);
    add_upcoming(out, site->jobs);
    add_alerts(out, site->status);
    add_loop(out, site->status);
    ph_json_open(out, "page", "{");
    ph_json_number(out, "matches", (int64_t)listing->matches);
    ph_json_number(out, "from", (int64_t)listing->from);
    ph_json_number(out, "size", PH_PAGE_JOBS);
    ph_buffer_text(out, "},\"jobs\":[");
    for (size_t i = 0; i < listing->count; i++) {
        ph_json_open(out, NULL, "{");
        ph_json_job(out, listing->jobs[i]);
        ph_buffer_text(out, "}");
    }
    ph_buffer_text(out, "]");
    return ph_view_finish(view, add_history, listing);
}
