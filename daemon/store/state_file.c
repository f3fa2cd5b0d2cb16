#include "daemon/store/state_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/registry.h"

/* A job, or one of the durable runs that follow it. */
struct snapshot_item {
    struct ph_record record;
    json_t *event;
};

/* ---- Writing ---- */

static void snapshot_runs(struct ph_buffer *snapshot, struct ph_link *runs)
{
    for (struct ph_link *link = runs->next; link != runs; link = link->next)
        if (ph_run_is_durable(ph_run_of(link)))
            ph_buffer_add(snapshot,
                          &(struct snapshot_item){.event = json_incref(ph_run_of(link)->event)},
                          sizeof(struct snapshot_item));
}

void ph_state_snapshot(struct ph_jobs *jobs, struct ph_buffer *snapshot)
{
    PH_EACH_JOB (jobs, job) {
        ph_record_hold(&job->record);
        ph_buffer_add(snapshot, &(struct snapshot_item){job->record, NULL},
                      sizeof(struct snapshot_item));
        snapshot_runs(snapshot, &job->running);
        snapshot_runs(snapshot, &job->waiting);
    }
}

static void format_text(struct ph_buffer *out, const char *key, const json_t *text)
{
    if (!text)
        return;
    ph_buffer_format(out, "\"%s\":", key);
    ph_buffer_quote(out, json_string_value(text));
    ph_buffer_text(out, ",");
}

/* Leaves the job's object open, in its list of events. */
static void format_record(struct ph_buffer *out, const struct ph_record *record)
{
    ph_buffer_quote(out, json_string_value(record->name));
    ph_buffer_format(out, ":{\"failing\":%s,\"streak\":%u,", record->failing ? "true" : "false",
                     record->streak);
    if (record->scheduled)
        ph_buffer_format(out, "\"scheduled\":%" PRId64 ",", record->scheduled);
    if (record->last_run)
        ph_buffer_format(out, "\"last_run\":%" PRId64 ",\"duration\":%" PRIu64 ",\"ok\":%s,",
                         record->last_run, record->duration, record->ok ? "true" : "false");
    if (record->last_success)
        ph_buffer_format(out, "\"last_success\":%" PRId64 ",", record->last_success);
    format_text(out, "result", record->result);
    format_text(out, "state", record->state);
    ph_buffer_text(out, "\"queue\":[");
}

void ph_state_format(struct ph_buffer *snapshot, uint64_t accepted, struct ph_buffer *out)
{
    const struct snapshot_item *items = (const void *)snapshot->bytes;
    size_t count = snapshot->size / sizeof(*items);
    ph_buffer_format(out, "{\"version\":%d,\"accepted\":%" PRIu64 ",\"jobs\":{\n", PH_STATE_VERSION,
                     accepted);
    for (size_t i = 0; i < count; i++) {
        if (items[i].event) {
            ph_buffer_text(out, items[i - 1].event ? "," : "");
            ph_buffer_text(out, json_string_value(items[i].event));
            json_decref(items[i].event);
        } else {
            ph_buffer_text(out, i ? "]},\n" : "");
            format_record(out, &items[i].record);
            ph_record_drop(&items[i].record);
        }
    }
    ph_buffer_text(out, count ? "]}\n}}\n" : "}}\n");
    ph_buffer_free(snapshot);
}

/* The newline comes first, so that a line which a crash cut short spoils no other. */
void ph_state_format_arrival(uint64_t number, const json_t *event, struct ph_buffer *out)
{
    ph_buffer_format(out, "\n{\"number\":%" PRIu64 ",\"event\":", number);
    PH_BUFFER_TEXTS(out, json_string_value(event), "}");
}

/* ---- Reading ---- */

static int64_t number_in(const json_t *object, const char *key, int64_t max)
{
    json_int_t number = json_integer_value(json_object_get(object, key));
    return number < 0 || number > max ? 0 : number;
}

static void load_text(json_t **slot, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (text)
        ph_record_set(slot, text);
}

static void load_event(struct ph_daemon_job *job, const json_t *event)
{
    const char *type = json_string_value(json_object_get(event, "type"));
    if (!type)
        return;
    bool webhook = strcmp(type, "webhook") == 0;
    char *text = ph_must(json_dumps(event, JSON_COMPACT));
    struct ph_job_run *run = ph_queue_add(job, webhook ? PH_CAUSE_WEBHOOK : PH_CAUSE_ALERT,
                                          ph_must(json_string_nocheck(text)));
    if (!webhook)
        load_text(&run->about, event, "job");
    free(text);
}

static void load_job(struct ph_daemon_job *job, const json_t *saved)
{
    struct ph_record *record = &job->record;
    record->failing = json_is_true(json_object_get(saved, "failing"));
    record->ok = json_is_true(json_object_get(saved, "ok"));
    record->streak = (unsigned)number_in(saved, "streak", INT32_MAX);
    record->scheduled = number_in(saved, "scheduled", PH_END_OF_TIME);
    record->last_run = number_in(saved, "last_run", 1000 * PH_END_OF_TIME);
    record->last_success = number_in(saved, "last_success", 1000 * PH_END_OF_TIME);
    record->duration = (uint64_t)number_in(saved, "duration", INT64_MAX);
    const char *result = json_string_value(json_object_get(saved, "result"));
    if (result && !strchr(result, '\n'))
        ph_record_set(&record->result, result);
    load_text(&record->state, saved, "state");
    const json_t *queue = json_object_get(saved, "queue");
    for (size_t i = 0; i < json_array_size(queue); i++)
        load_event(job, json_array_get(queue, i));
}

/* A crash may leave the inbox with webhooks that the state file has counted. */
static bool load_inbox(struct ph_jobs *jobs, uint64_t *accepted, struct ph_problem *problem)
{
    char *text, *next_token = NULL;
    bool valid = ph_store_inbox_read(jobs->config->state, &text, problem);
    for (char *line = text ? strtok_r(text, "\n", &next_token) : NULL; line;
         line = strtok_r(NULL, "\n", &next_token)) {
        json_t *arrival = json_loads(line, JSON_ALLOW_NUL, NULL);
        const json_t *event = json_object_get(arrival, "event");
        const char *name = json_string_value(json_object_get(event, "job"));
        uint64_t number = (uint64_t)number_in(arrival, "number", INT64_MAX);
        if (name && number > *accepted) {
            *accepted = number;
            load_event(ph_job_named(jobs, name), event);
        }
        json_decref(arrival);
    }
    free(text);
    return valid;
}

bool ph_state_load(struct ph_jobs *jobs, const struct ph_store *store, uint64_t *accepted,
                   struct ph_problem *problem)
{
    json_t *content, *saved;
    const char *name;
    enum ph_stored verdict = ph_store_read(jobs->config->state, &content, problem);
    if (verdict == PH_STORED_DAMAGED) {
        char *aside = ph_store_set_aside(store);
        ph_log(jobs->log, PH_ERROR, NULL, "%s: it is kept as %s, and the jobs start afresh",
               problem->text, aside);
        free(aside);
    }
    json_object_foreach (json_object_get(content, "jobs"), name, saved)
        load_job(ph_job_named(jobs, name), saved);
    *accepted = (uint64_t)number_in(content, "accepted", INT64_MAX);
    json_decref(content);
    return verdict != PH_STORED_UNUSABLE && load_inbox(jobs, accepted, problem);
}
