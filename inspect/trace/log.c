/*
 * The trace as a JSON array of rows, for the viewer. Times are in
 * microseconds, and a location of 0 is none. Each row is one line, and so is the
 * closing bracket, so that page.c can use the log of a run that was killed.
 *
 *   ["mode", NAME, PROGRAM]
 *   ["source", FILE, TEXT]                     before the first location in that file
 *   ["location", ID, FILE, LINE, API, STACK]   before its first use
 *   ["queued", "requeued" or "begin", THREAD, TIME, ID, LOCATION, PARENT, QUEUE, NAME, DELAY,
 *    the LOCATION that asked for it, PHASE, ITERATION]
 *   ["cancelled", THREAD, TIME, ID, LOCATION]
 *   ["end", THREAD, TIME, ID, LOCATION]        of the first of the script's functions that it ran
 *   ["stdout", "stderr", "paint", "http" or "page", THREAD, TIME, TEXT, LOCATION]
 *   ["wait" or "waited", THREAD, TIME, TEXT, LOCATION]   a child's program, or how it ended
 *   ["call", "return" or "unwind", THREAD, TIME, FUNCTION, LOCATION]
 *   ["throw", "uncaught" or "unhandled", THREAD, TIME, VALUE, LOCATION]
 *   ["callsCut", THREAD, TIME, "", 0]          later calls are left out
 *   ["exit", THREAD, TIME, REASON, LOCATION, STATUS]
 *   ["cut"]                                    the rest is more than a browser would open
 */
#include <errno.h>
#include <search.h>
#include <stdlib.h>

#include "inspect/trace/page.h"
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
        ph_put(&trace->out, ",[\"source\"");
        put_text_field(&trace->out, name);
        put_text_field(&trace->out, text);
        ph_put(&trace->out, "]\n");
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
        ph_put(out, ",[\"location\"");
        put_number_field(out, location->id);
        put_text_field(out, ph_short_path(location->file));
        put_number_field(out, location->line);
        put_text_field(out, location->api);
        put_text_field(out, location->stack);
        ph_put(out, "]\n");
    }
    return location->id;
}

static const char *row_name(const struct ph_event *event)
{
    /* The second name is for an event whose number is 1. */
    static const char *const names[PH_EVENT_EXIT + 1][2] = {
        [PH_EVENT_QUEUED] = {"queued", "requeued"},
        [PH_EVENT_CANCELLED] = {"cancelled"},
        [PH_EVENT_BEGIN] = {"begin"},
        [PH_EVENT_END] = {"end"},
        [PH_EVENT_OUTPUT] = {"stderr", "stdout"},
        [PH_EVENT_PAINT] = {"paint"},
        [PH_EVENT_REQUEST] = {"http"},
        [PH_EVENT_SERVE] = {"http"},
        [PH_EVENT_RESPONSE] = {"http"},
        [PH_EVENT_WAIT] = {"wait"},
        [PH_EVENT_WAITED] = {"waited"},
        [PH_EVENT_CALL] = {"call"},
        [PH_EVENT_RETURN] = {"return", "unwind"},
        [PH_EVENT_CALLS_CUT] = {"callsCut"},
        [PH_EVENT_THROW] = {"throw"},
        [PH_EVENT_UNCAUGHT] = {"uncaught", "unhandled"},
        [PH_EVENT_PAGE] = {"page"},
        [PH_EVENT_EXIT] = {"exit"},
    };
    return names[event->type][event->number == 1 && names[event->type][1]];
}

static void write_event(struct ph_trace *trace, const struct ph_event *event)
{
    struct ph_writer *out = &trace->out;
    const struct ph_callback *callback = event->callback;
    const char *name = row_name(event);
    if (name && state.rows++ == MAX_ROWS)
        ph_put(out, ",[\"cut\"]\n");
    if (!name || (state.rows > MAX_ROWS && event->type != PH_EVENT_EXIT))
        return;
    bool describes = event->type == PH_EVENT_QUEUED || event->type == PH_EVENT_BEGIN;
    uint32_t asker = describes ? introduce(trace, callback->location) : 0;
    uint32_t location =
        introduce(trace, event->type == PH_EVENT_END ? callback->function : event->location);
    ph_put(out, ",[\"");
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
    put_number_field(out, location);
    if (describes) {
        put_number_field(out, callback->parent);
        put_text_field(out, ph_queue_name(callback->queue));
        put_text_field(out, callback->name);
        put_number_field(out, callback->delay / 1000);
        put_number_field(out, asker);
        put_text_field(out, ph_phase_name(event->phase));
        put_number_field(out, event->iteration);
    }
    if (event->type == PH_EVENT_EXIT)
        put_number_field(out, event->number);
    ph_put(out, "]\n");
}

static void open_log(struct ph_trace *trace)
{
    ph_put(&trace->out, "[[\"mode\"");
    put_text_field(&trace->out, ph_mode_name(trace->mode));
    put_text_field(&trace->out, ph_short_path(trace->program->file));
    ph_put(&trace->out, "]\n");
    put_source(trace, trace->program->file);
}

/* Even if the run is killed, its reader learns the mode and the source. */
static void open_log_and_flush(struct ph_trace *trace)
{
    open_log(trace);
    ph_writer_flush(&trace->out);
}

static void close_log(struct ph_trace *trace)
{
    ph_put(&trace->out, "]\n");
}

const struct ph_trace_format ph_trace_log = {false, true, open_log_and_flush, write_event,
                                             close_log};

static void put_and_free(struct ph_writer *out, struct ph_buffer *part)
{
    if (part->failed)
        out->error = -ENOMEM;
    else
        ph_put_bytes(out, part->bytes, part->size);
    ph_buffer_free(part);
}

static void open_page(struct ph_trace *trace)
{
    struct ph_buffer head = {0};
    ph_page_add_head(&head);
    put_and_free(&trace->out, &head);
    open_log(trace);
}

static void close_page(struct ph_trace *trace)
{
    struct ph_buffer tail = {0};
    ph_page_add_tail(&tail, &(struct ph_page_notes){0});
    close_log(trace);
    put_and_free(&trace->out, &tail);
}

const struct ph_trace_format ph_trace_page = {false, true, open_page, write_event, close_page};
