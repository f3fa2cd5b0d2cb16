/* /api/job: one job, a page of its runs, and the output of one. */
#include "base/escape.h"
#include "daemon/http/dashboard/answers.h"

enum { PAGE_RUNS = 50, DAY_HOURS = 24, WEEK_DAYS = 7, MONTH_DAYS = 30 };

struct details {
    struct ph_history_filter filter;
    int64_t run; /* that was asked for, or 0 */
    bool live;   /* its output came from memory */
};

/* Frees the output. */
static void add_output(struct ph_buffer *out, int64_t id, struct ph_buffer *output)
{
    ph_json_open(out, "shown", "{");
    ph_json_number(out, "id", id);
    ph_json_open(out, "output", "\"");
    ph_buffer_escape(out, output->bytes, output->size, PH_ESCAPE_JSON);
    ph_buffer_text(out, "\"}");
    ph_buffer_free(output);
}

static void add_history(const struct ph_view *view, struct ph_database *database,
                        struct ph_buffer *out)
{
    static const struct {
        const char *key;
        enum ph_history_span span;
        size_t count;
    } uptimes[] = {{"day", PH_HISTORY_HOUR, DAY_HOURS},
                   {"week", PH_HISTORY_DAY, WEEK_DAYS},
                   {"month", PH_HISTORY_DAY, MONTH_DAYS}};
    const struct details *details = view->data;
    const char *job = details->filter.job;
    int64_t newest = ph_json_runs(out, database, details->filter);
    int64_t id = details->run ? details->run : newest;
    struct ph_buffer output = {0};
    if (!details->live && id && ph_history_output(database, job, id, &output))
        add_output(out, id, &output);
    ph_buffer_free(&output);
    ph_json_open(out, "uptime", "{");
    for (size_t i = 0; i < PH_COUNT(uptimes); i++)
        ph_json_uptime(
            out, uptimes[i].key,
            ph_history_periods(database, job, uptimes[i].span, view->now, uptimes[i].count, NULL));
    ph_buffer_text(out, "}");
    ph_json_end(out, database);
}

enum MHD_Result ph_show_job(struct ph_view *view, struct ph_daemon_job *job)
{
    struct ph_buffer *out = &view->text;
    struct details *details = ph_arena_take(&view->arena, sizeof(*details));
    *details = (struct details){.filter = {.job = ph_arena_text(&view->arena, job->name),
                                           .before = ph_number_argument(view->request, "before"),
                                           .limit = PAGE_RUNS},
                                .run = ph_number_argument(view->request, "run")};
    ph_json_open(out, "job", "{");
    ph_json_job(out, job);
    ph_buffer_text(out, "}");
    ph_json_flag(out, "script", job->spec->kind->is_script);
    ph_json_number(out, "page_size", PAGE_RUNS);

    const struct ph_job_run *running = ph_history_running(job, details->run);
    details->live = running && ph_history_id(running) && (details->run || !details->filter.before);
    if (details->live) {
        struct ph_buffer output = {0};
        ph_run_output_text(&running->output, &output);
        add_output(out, ph_history_id(running), &output);
    }
    ph_history_refresh(view->request->site->status->history, job);
    return ph_view_finish(view, add_history, details);
}
