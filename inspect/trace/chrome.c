/* Trace Event JSON, which Perfetto opens. Its times are in microseconds. */
#include "inspect/trace/trace.h"

static char process[] =
    ",\"pid\":1,\"tid\":"; /* one for each mode, so that they can share a file */
static uint64_t first_id;  /* for the same reason */

/* `type` is the event's letter, in quotes, and any fixed fields. */
static inline void start(struct ph_writer *out, const char *type, unsigned thread, uint64_t time)
{
    ph_put(out, ",\n{\"ph\":");
    ph_put(out, type);
    ph_put_bytes(out, process, sizeof(process) - 1);
    ph_put_number(out, thread + 1);
    ph_put(out, ",\"ts\":");
    ph_put_thousandths(out, time);
}

static void start_slice(struct ph_writer *out, const struct ph_event *event, uint64_t since,
                        const char *name, const char *category)
{
    start(out, "\"X\"", event->thread, since);
    ph_put(out, ",\"dur\":");
    ph_put_thousandths(out, event->time - since);
    ph_put(out, ",\"name\":");
    ph_put_quoted(out, name);
    ph_put(out, ",\"cat\":\"");
    ph_put(out, category);
    ph_put(out, "\",\"args\":{\"iteration\":");
    ph_put_number(out, event->iteration);
}

static void put_site(struct ph_writer *out, const char *key, const struct ph_location *location)
{
    if (!location)
        return;
    ph_put(out, key);
    ph_put_quoted(out, location->site);
}

static void put_id(struct ph_writer *out, uint64_t id)
{
    ph_put(out, ",\"id\":");
    ph_put_number(out, first_id + id);
}

static void put_callback(struct ph_writer *out, const struct ph_event *event)
{
    const struct ph_callback *callback = event->callback;
    start_slice(out, event, callback->began, callback->name, ph_queue_name(callback->queue));
    put_site(out, ",\"scheduled at\":", callback->location);
    put_site(out, ",\"first call at\":", callback->location ? NULL : callback->first);
    ph_put(out, "}}");
    if (!callback->parent)
        return;
    start(out, "\"s\",\"name\":\"schedules\",\"cat\":\"flow\"", event->thread, callback->queued);
    put_id(out, callback->id);
    ph_put(out, "}");
    start(out, "\"f\",\"bp\":\"e\",\"name\":\"schedules\",\"cat\":\"flow\"", event->thread,
          callback->began);
    put_id(out, callback->id);
    ph_put(out, "}");
}

static void put_queue_length(struct ph_writer *out, const struct ph_event *event)
{
    if (!event->callback->announced)
        return;
    start(out, "\"C\"", event->thread, event->time);
    ph_put(out, ",\"name\":\"");
    if (event->thread) {
        ph_put(out, "worker ");
        ph_put_number(out, event->thread);
        ph_put(out, " ");
    }
    ph_put(out, ph_queue_name(event->callback->queue));
    ph_put(out, "\",\"args\":{\"waiting\":");
    ph_put_number(out, event->queue_length);
    ph_put(out, "}}");
}

/* `type` ends with the key of the argument that holds the event's text. */
static void put_text(struct ph_writer *out, const struct ph_event *event, const char *type,
                     const char *key)
{
    start(out, type, event->thread, event->time);
    if (event->type == PH_EVENT_REQUEST || event->type == PH_EVENT_SERVE ||
        event->type == PH_EVENT_RESPONSE) {
        ph_put(out, ",\"name\":\"HTTP\",\"cat\":\"http\"");
        put_id(out, event->number);
    }
    ph_put(out, ",\"args\":{\"");
    ph_put(out, key);
    ph_put(out, "\":");
    ph_put_string(out, event->text, event->size);
    put_site(out, ",\"at\":", event->location);
    ph_put(out, "}}");
}

static void put_call(struct ph_writer *out, const struct ph_event *event)
{
    bool begins = event->type == PH_EVENT_CALL;
    start(out, begins ? "\"B\"" : "\"E\"", event->thread, event->time);
    ph_put(out, ",\"cat\":\"call\",\"name\":");
    ph_put_string(out, event->text, event->size);
    ph_put(out, ",\"args\":{");
    put_site(out, "\"at\":", begins ? event->location : NULL);
    ph_put(out, event->number ? "\"threw\":true}}" : "}}");
}

static void write_event(struct ph_trace *trace, const struct ph_event *event)
{
    struct ph_writer *out = &trace->out;
    switch (event->type) {
    case PH_EVENT_THREAD:
        put_text(out, event, "\"M\",\"name\":\"thread_name\"", "name");
        break;
    case PH_EVENT_QUEUED:
    case PH_EVENT_CANCELLED:
    case PH_EVENT_BEGIN:
        put_queue_length(out, event);
        break;
    case PH_EVENT_END:
        put_callback(out, event);
        break;
    case PH_EVENT_PHASE:
        start_slice(out, event, event->since, ph_phase_name(event->phase), "phase");
        ph_put(out, "}}");
        break;
    case PH_EVENT_OUTPUT:
        put_text(out, event, "\"i\",\"s\":\"t\",\"name\":\"output\"",
                 event->number == 1 ? "stdout" : "stderr");
        break;
    case PH_EVENT_PAINT:
        put_text(out, event, "\"i\",\"s\":\"t\",\"name\":\"paint\"", "change");
        break;
    case PH_EVENT_REQUEST:
        put_text(out, event, "\"b\"", "request");
        break;
    case PH_EVENT_SERVE:
        put_text(out, event, "\"b\"", "served");
        break;
    case PH_EVENT_RESPONSE:
        put_text(out, event, "\"e\"", "result");
        break;
    case PH_EVENT_WAIT:
        put_text(out, event, "\"B\",\"name\":\"child process\"", "program");
        break;
    case PH_EVENT_WAITED:
        put_text(out, event, "\"E\",\"name\":\"child process\"", "result");
        break;
    case PH_EVENT_CALL:
    case PH_EVENT_RETURN:
        put_call(out, event);
        break;
    default:
        break;
    }
}

static void open_part(struct ph_trace *trace)
{
    first_id = (uint64_t)ph_mode_number(trace->mode) << 40;
    *strchr(process, '1') = (char)('1' + ph_mode_number(trace->mode));
    ph_put(&trace->out, "{\"ph\":\"M\",\"name\":\"process_name\"");
    ph_put(&trace->out, process);
    ph_put(&trace->out, "1,\"ts\":0,\"args\":{\"name\":\"phased ");
    ph_put(&trace->out, ph_mode_name(trace->mode));
    ph_put(&trace->out, "\"}}");
}

static void close_part(struct ph_trace *trace)
{
    ph_put(&trace->out, "\n");
}

const struct ph_trace_format ph_trace_chrome_part = {false, false, open_part, write_event,
                                                     close_part};

static void open_json(struct ph_trace *trace)
{
    ph_put(&trace->out, "{\"traceEvents\":[\n");
    open_part(trace);
}

static void close_json(struct ph_trace *trace)
{
    ph_put(&trace->out, "\n]}\n");
}

const struct ph_trace_format ph_trace_chrome = {false, false, open_json, write_event, close_json};
