#include "daemon/http/dashboard/json.h"

#include <inttypes.h>
#include <string.h>

#include "base/escape.h"
#include "daemon/http/dashboard/listing.h"

static void add_comma(struct ph_buffer *out)
{
    if (!out->size || !strchr("[{", out->bytes[out->size - 1]))
        ph_buffer_text(out, ",");
}

void ph_json_open(struct ph_buffer *out, const char *key, const char *bracket)
{
    add_comma(out);
    if (key)
        PH_BUFFER_TEXTS(out, "\"", key, "\":");
    ph_buffer_text(out, bracket);
}

void ph_json_text(struct ph_buffer *out, const char *key, const char *text)
{
    ph_json_open(out, key, "");
    ph_buffer_quote(out, text ? text : "");
}

void ph_json_number(struct ph_buffer *out, const char *key, int64_t number)
{
    ph_json_open(out, key, "");
    ph_buffer_format(out, "%" PRId64, number);
}

void ph_json_flag(struct ph_buffer *out, const char *key, bool flag)
{
    ph_json_open(out, key, flag ? "true" : "false");
}

void ph_json_duration(struct ph_buffer *out, const char *key, uint64_t nanoseconds)
{
    ph_json_open(out, key, "");
    ph_buffer_format(out, "%.3f", ph_seconds(nanoseconds) * 1000);
}

struct ph_view *ph_json_begin(struct ph_route_request *request, bool signed_in)
{
    struct ph_view *view = ph_view_new(request, PH_JSON);
    ph_buffer_text(&view->text, "{");
    ph_json_number(&view->text, "now", view->now);
    ph_json_text(&view->text, "config", basename(request->site->jobs->config->path));
    ph_json_flag(&view->text, "signed_in", signed_in);
    return view;
}

void ph_json_end(struct ph_buffer *out, const struct ph_database *database)
{
    ph_json_text(out, "history_error", database->error ? database->reason.text : "");
    ph_buffer_text(out, "}\n");
}

void ph_json_job(struct ph_buffer *out, const struct ph_daemon_job *job)
{
    const struct ph_record *record = &job->record;
    ph_json_text(out, "name", job->name);
    ph_json_text(out, "kind", job->spec->kind->key);
    ph_json_text(out, "state", ph_status_of(job));
    ph_json_flag(out, "failing", record->failing);
    ph_json_flag(out, "paused", record->paused);
    ph_json_flag(out, "running", job->running_count);
    ph_json_flag(out, "ok", record->ok);
    ph_json_text(out, "result", json_string_value(record->result));
    ph_json_number(out, "last_run", record->last_run);
    ph_json_number(out, "next", ph_status_next(job));
}

struct run_list {
    struct ph_buffer *out;
    int64_t first;
};

static void add_run(const struct ph_history_run *run, void *data)
{
    struct run_list *list = data;
    struct ph_buffer *out = list->out;
    list->first = list->first ? list->first : run->id;
    ph_json_open(out, NULL, "{");
    ph_json_number(out, "id", run->id);
    ph_json_number(out, "started", run->started);
    ph_json_duration(out, "duration", (uint64_t)run->duration);
    ph_json_number(out, "count", run->count);
    ph_json_text(out, "state", run->state);
    ph_json_text(out, "result", run->result);
    ph_json_text(out, "cause", run->cause);
    ph_buffer_text(out, "}");
}

int64_t ph_json_runs(struct ph_buffer *out, struct ph_database *database,
                     struct ph_history_filter filter)
{
    struct run_list list = {out, 0};
    ph_json_open(out, "runs", "[");
    ph_history_runs(database, filter, add_run, &list);
    ph_buffer_text(out, "]");
    return list.first;
}

void ph_json_uptime(struct ph_buffer *out, const char *key, struct ph_history_period sum)
{
    ph_json_open(out, key, "\"");
    ph_add_uptime(out, &sum);
    ph_buffer_text(out, "\"");
}
