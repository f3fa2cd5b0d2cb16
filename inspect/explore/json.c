/* The report of --json. */
#include <stdlib.h>
#include <unistd.h>

#include "inspect/explore/report.h"
#include "inspect/simulation/faults.h"

static void put_schedule(struct ph_writer *out, const struct ph_search_outcome *outcome)
{
    char *id = ph_search_checked(ph_schedule_id(outcome->schedule));
    ph_put(out, ", \"schedule\": ");
    ph_put_quoted(out, id);
    free(id);
    if (!outcome->explanation || !outcome->schedule->count)
        return;
    ph_put(out, ", \"decisions\": ");
    struct ph_span text = {outcome->explanation, strlen(outcome->explanation)}, line;
    ph_put_lines(out, text.bytes, text.size);
    for (size_t label = strlen(PH_FAULT_LABEL); ph_take_line(&text, &line);) {
        if (strncmp(line.bytes, PH_FAULT_LABEL, label) != 0)
            continue;
        ph_put(out, ", \"fault\": ");
        ph_put_string(out, line.bytes + label, line.size - label);
    }
}

static void put_outcome(struct ph_writer *out, const struct ph_search_outcome *outcome)
{
    ph_put(out, "{\"stdout\": ");
    ph_put_lines(out, outcome->output.bytes, outcome->output.size);
    ph_put(out, ", \"exit\": ");
    ph_put_number(out, (uint64_t)outcome->status);
    ph_put(out, ", \"count\": ");
    ph_put_number(out, outcome->count);
    ph_put(out, outcome->endless ? ", \"endless\": true, \"stderr\": " : ", \"stderr\": ");
    ph_put_lines(out, outcome->errors.bytes, outcome->errors.size);
    put_schedule(out, outcome);
    ph_put(out, "}");
}

/* An empty list is left out. */
static void put_list(struct ph_writer *out, const char *key,
                     const char *(*next)(const struct ph_cause *, const struct ph_search_outcome *,
                                         size_t *),
                     const struct ph_cause *cause, const struct ph_search_outcome *outcome)
{
    size_t at = 0, count = 0;
    for (const char *item; (item = next(cause, outcome, &at));) {
        ph_put(out, ", ");
        if (!count++) {
            ph_put_quoted(out, key);
            ph_put(out, ": [");
        }
        ph_put_quoted(out, item);
    }
    ph_put(out, count ? "]" : "");
}

static void put_clues(struct ph_writer *out, const struct ph_search_outcome *outcome,
                      const struct ph_cause *cause)
{
    const char *call = ph_cause_failed_call(cause, outcome);
    if (call) {
        ph_put(out, ", \"failed_call\": ");
        ph_put_quoted(out, call);
    }
    put_list(out, "stuck_at", ph_cause_next_await, cause, outcome);
    put_list(out, "kept_alive_by", ph_cause_next_wait, cause, outcome);
}

static void put_failure(struct ph_writer *out, const struct ph_failures *failures,
                        const struct ph_failure *failure)
{
    struct ph_cause cause = ph_failure_cause(failures, failure);
    ph_put(out, "{\"outcome\": ");
    ph_put_number(out, (uint64_t)(failure->outcome - failures->search->outcomes));
    if (cause.test) {
        ph_put(out, ", \"test\": ");
        ph_put_quoted(out, cause.test);
    }
    if (cause.message.size) {
        ph_put(out, ", \"cause\": ");
        ph_put_string(out, cause.message.bytes, cause.message.size);
    }
    if (cause.site.size) {
        ph_put(out, ", \"location\": ");
        ph_put_string(out, cause.site.bytes, cause.site.size);
    }
    put_clues(out, failure->outcome, &cause);
    ph_put(out, ", \"count\": ");
    ph_put_number(out, failure->schedules);
    put_schedule(out, failure->outcome);
    ph_put(out, failure->is_simplest ? ", \"simplest\": true" : ", \"simplest\": false");
    if (failure->delay_is != PH_DELAY_UNKNOWN) {
        ph_put(out, ", \"delay_milliseconds\": ");
        ph_put_number(out, failure->delay);
    }
    ph_put(out, "}");
}

void ph_report_print_json(const struct ph_failures *failures)
{
    const struct ph_search *search = failures->search;
    static struct ph_writer writer, *out = &writer;
    out->fd = STDOUT_FILENO;
    ph_put(out, ph_search_complete(search) ? "{\"complete\": true"
                                           : "{\"complete\": false, \"reason\": ");
    if (!ph_search_complete(search))
        ph_put_quoted(out, ph_report_why_incomplete(search));
    ph_put(out, ", \"file\": ");
    ph_put_quoted(out, search->simulation->program->file);
    if (!search->exhausted && search->schedules && !search->gaps) {
        ph_put(out, ", \"depth\": ");
        ph_put_number(out, search->depth);
    }
    ph_put(out, ", \"schedules\": ");
    ph_put_number(out, search->schedules);
    ph_put(out, ", \"random_schedules\": ");
    ph_put_number(out, search->random_schedules);
    if (search->short_schedules) {
        ph_put(out, ", \"short_schedules\": ");
        ph_put_number(out, search->short_schedules);
    }
    if (ph_search_has_short_depth(search)) {
        ph_put(out, ", \"short_depth\": ");
        ph_put_number(out, search->short_depth);
    }
    ph_put(out, ", \"milliseconds\": ");
    ph_put_thousandths(out, search->elapsed / 1000);
    if (search->failure_count) {
        ph_put(out, ", \"first_failure_milliseconds\": ");
        ph_put_thousandths(out, search->first_failure / 1000);
    }
    ph_put(out, ", \"failures\": [");
    for (size_t i = 0; i < failures->count; i++) {
        ph_put(out, i ? ",\n  " : "\n  ");
        put_failure(out, failures, &failures->all[i]);
    }
    ph_put(out, "], \"outcomes\": [");
    for (size_t i = 0; i < search->outcome_count; i++) {
        ph_put(out, i ? ",\n  " : "\n  ");
        put_outcome(out, &search->outcomes[i]);
    }
    ph_put(out, "]}\n");
    ph_writer_flush(out);
}
