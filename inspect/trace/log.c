/*
 * The trace as a JSON array of rows, for the viewer. Times are in
 * microseconds, a location of 0 is none, and each row is one line.
 *
 *   ["mode", NAME, PROGRAM]
 *   ["source", FILE, TEXT]                     before the first location in that file
 *   ["location", ID, FILE, LINE, API, STACK]   before its first use
 *   ["queued" or "begin", THREAD, TIME, ID, PARENT, QUEUE, NAME, DELAY, LOCATION, PHASE, ITERATION]
 *   ["cancelled", THREAD, TIME, ID]
 *   ["end", THREAD, TIME, ID, LOCATION]        the location of its first call into our APIs
 *   ["stdout", "stderr", "paint" or "http", THREAD, TIME, TEXT, LOCATION]
 *   ["wait" or "waited", THREAD, TIME, TEXT, LOCATION]   a child's program, or how it ended
 *   ["call", "return" or "throw", THREAD, TIME, FUNCTION, LOCATION]
 *   ["cut"]                                    the rest is more than a browser would open
 */
#include <search.h>
#include <stdlib.h>

#include "inspect/trace/trace.h"

enum { LARGEST_SOURCE = 4 << 20, LOCATION_IDS = 1 << 16, MAX_ROWS = 2000000 };

static struct {
    void *files; /* a tsearch() tree of those whose source was written */
    size_t rows;
    bool written[LOCATION_IDS];
} state;

static void put_text_field(struct ph_writer *out, const char *text)
{
    ph_put(out, ",");
    ph_put_quoted(out, text ? text : "");
}

static void put_number_field(struct ph_writer *out, uint64_t number)
{
    ph_put(out, ",");
    ph_put_number(out, number);
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void put_source(struct ph_trace *trace, const char *file)
{
    const char *name = ph_short_path(file);
    if (tfind(name, &state.files, compare_files) || !tsearch(name, &state.files, compare_files))
        return;
    char *text = ph_source_of(trace->program, file);
    if (text && strlen(text) <= LARGEST_SOURCE) {
        ph_put(&trace->out, ",\n[\"source\"");
        put_text_field(&trace->out, name);
        put_text_field(&trace->out, text);
        ph_put(&trace->out, "]");
    }
    free(text);
}

/* Returns its number, after writing its row if this is its first use. */
static uint32_t introduce(struct ph_trace *trace, const struct ph_location *location)
{
    struct ph_writer *out = &trace->out;
    if (!location || location->id >= LOCATION_IDS)
        return 0;
    if (!state.written[location->id]) {
        state.written[location->id] = true;
        put_source(trace, location->file);
        ph_put(out, ",\n[\"location\"");
        put_number_field(out, location->id);
        put_text_field(out, ph_short_path(location->file));
        put_number_field(out, location->line);
        put_text_field(out, location->api);
        put_text_field(out, location->stack);
        ph_put(out, "]");
    }
    return location->id;
}

static const char *row_name(const struct ph_event *event)
{
    static const char *const names[] = {
        [PH_EVENT_QUEUED] = "queued", [PH_EVENT_CANCELLED] = "cancelled",
        [PH_EVENT_BEGIN] = "begin",   [PH_EVENT_END] = "end",
        [PH_EVENT_OUTPUT] = "stdout", [PH_EVENT_PAINT] = "paint",
        [PH_EVENT_REQUEST] = "http",  [PH_EVENT_RESPONSE] = "http",
        [PH_EVENT_WAIT] = "wait",     [PH_EVENT_WAITED] = "waited",
        [PH_EVENT_CALL] = "call",     [PH_EVENT_RETURN] = "return",
    };
    if (event->type == PH_EVENT_RETURN && event->number)
        return "throw";
    return event->type == PH_EVENT_OUTPUT && event->number != 1 ? "stderr" : names[event->type];
}

static void write_event(struct ph_trace *trace, const struct ph_event *event)
{
    struct ph_writer *out = &trace->out;
    const struct ph_callback *callback = event->callback;
    const char *name = row_name(event);
    if (!name || state.rows++ > MAX_ROWS)
        return;
    if (state.rows > MAX_ROWS) {
        ph_put(out, ",\n[\"cut\"]");
        return;
    }
    uint32_t location = introduce(trace, event->text                   ? event->location
                                         : event->type == PH_EVENT_END ? callback->first
                                                                       : callback->location);
    ph_put(out, ",\n[\"");
    ph_put(out, name);
    ph_put(out, "\"");
    put_number_field(out, event->thread);
    put_number_field(out, event->time / 1000);
    if (event->text) {
        ph_put(out, ",");
        ph_put_string(out, event->text, event->size);
    } else {
        put_number_field(out, callback->id);
    }
    if (event->type == PH_EVENT_QUEUED || event->type == PH_EVENT_BEGIN) {
        put_number_field(out, callback->parent);
        put_text_field(out, ph_queue_name(callback->queue));
        put_text_field(out, callback->name);
        put_number_field(out, callback->delay / 1000);
        put_number_field(out, location);
        put_text_field(out, ph_phase_name(event->phase));
        put_number_field(out, event->iteration);
    } else if (event->type != PH_EVENT_CANCELLED) {
        put_number_field(out, location);
    }
    ph_put(out, "]");
}

static void open_log(struct ph_trace *trace)
{
    ph_put(&trace->out, "[[\"mode\"");
    put_text_field(&trace->out, ph_mode_name(trace->mode));
    put_text_field(&trace->out, ph_short_path(trace->program->file));
    ph_put(&trace->out, "]");
    put_source(trace, trace->program->file);
}

static void close_log(struct ph_trace *trace)
{
    ph_put(&trace->out, "]");
}

const struct ph_trace_format ph_trace_log = {false, open_log, write_event, close_log};

static void open_page(struct ph_trace *trace)
{
    ph_page_head(&trace->out);
    open_log(trace);
}

static void close_page(struct ph_trace *trace)
{
    close_log(trace);
    ph_page_tail(&trace->out, NULL, 0);
}

const struct ph_trace_format ph_trace_page = {false, open_page, write_event, close_page};
