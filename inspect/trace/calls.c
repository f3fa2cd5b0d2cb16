#include "inspect/trace/calls.h"

#include <sys/param.h>

#include "inspect/trace/tracker.h"

enum { LONGEST_DESCRIPTION = 300 };

static struct ph_tracker *tracker_of(struct ph_call_observer *observer)
{
    return PH_CONTAINER(observer, struct ph_tracker, calls.observer);
}

bool ph_calls_are_traced(const struct ph_call_tracker *calls)
{
    return calls->detail == PH_CALLS_ALL || (calls->detail && calls->events < PH_MAX_TRACED_CALLS);
}

static bool is_shown(const struct ph_call_tracker *calls, const struct ph_location *location)
{
    return location && (calls->detail == PH_CALLS_ALL || !strstr(location->file, "/node_modules/"));
}

static void report(struct ph_tracker *tracker, struct ph_event event)
{
    if (!ph_calls_are_traced(&tracker->calls))
        return;
    ph_tracker_write(tracker, &event);
    tracker->calls.events++;
    if (!ph_calls_are_traced(&tracker->calls))
        ph_tracker_write(tracker, &(struct ph_event){.type = PH_EVENT_CALLS_CUT, .text = ""});
}

/* ---- Calls ---- */

static void report_call(struct ph_tracker *tracker, enum ph_event_type type,
                        const struct ph_location *location, bool threw)
{
    if (location->is_top_level)
        return;
    report(tracker, (struct ph_event){.type = type,
                                      .number = threw,
                                      .location = location,
                                      .text = location->stack,
                                      .size = (size_t)location->name_size});
}

static void on_call(struct ph_call_observer *observer)
{
    struct ph_tracker *tracker = tracker_of(observer);
    struct ph_callback *callback = ph_tracker_running(tracker);
    bool is_first = callback && !callback->function;
    if (!is_first && !ph_calls_are_traced(&tracker->calls))
        return;
    const struct ph_location *location = ph_location_of_running(tracker->js);
    if (!is_shown(&tracker->calls, location))
        return;
    tracker->calls.unwinding = false;
    if (is_first)
        callback->function = location;
    report_call(tracker, PH_EVENT_CALL, location, false);
}

static void on_return(struct ph_call_observer *observer, bool threw)
{
    struct ph_tracker *tracker = tracker_of(observer);
    if (!threw && !ph_calls_are_traced(&tracker->calls))
        return;
    const struct ph_location *location = ph_location_of_running(tracker->js);
    if (!is_shown(&tracker->calls, location))
        return;
    tracker->calls.unwinding = threw;
    report_call(tracker, PH_EVENT_RETURN, location, threw);
}

/* ---- Throws. Describing a value must run none of the script's code. ---- */

static void add_primitive(JSContext *ctx, struct ph_buffer *out, JSValueConst value)
{
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, value);
    if (text)
        ph_buffer_add(out, text, MIN(size, LONGEST_DESCRIPTION));
    JS_FreeCString(ctx, text);
}

/* Adds the property after `before`, if it is a string that the object has or inherits. */
static void add_property(JSContext *ctx, struct ph_buffer *out, JSValueConst object,
                         const char *before, const char *name)
{
    JSAtom atom = JS_NewAtom(ctx, name);
    JSPropertyDescriptor property;
    JSValue holder = JS_DupValue(ctx, object);
    int found = 0;
    while (JS_IsObject(holder) && !JS_IsProxy(holder) &&
           !(found = JS_GetOwnProperty(ctx, &property, holder, atom))) {
        JSValue next = JS_GetPrototype(ctx, holder);
        JS_FreeValue(ctx, holder);
        holder = next;
    }
    if (found > 0 && JS_IsString(property.value)) {
        ph_buffer_text(out, before);
        add_primitive(ctx, out, property.value);
    }
    if (found > 0)
        JS_FreeValues(ctx, property.value, property.getter, property.setter);
    JS_FreeValue(ctx, holder);
    JS_FreeAtom(ctx, atom);
}

/* Such as "TypeError: x is not a function". */
static struct ph_buffer describe(JSContext *ctx, JSValueConst value)
{
    struct ph_buffer out = {0};
    if (JS_IsError(value)) {
        add_property(ctx, &out, value, "", "name");
        add_property(ctx, &out, value, ": ", "message");
    } else if (JS_IsObject(value) || JS_IsSymbol(value)) {
        ph_buffer_text(&out, JS_IsObject(value) ? "an object" : "a symbol");
    } else {
        add_primitive(ctx, &out, value);
    }
    return out;
}

static struct ph_event event_of(enum ph_event_type type, const struct ph_location *location,
                                const struct ph_buffer *text)
{
    return (struct ph_event){.type = type,
                             .location = location,
                             .text = text->size ? text->bytes : "",
                             .size = text->size};
}

static const void *identity(JSValueConst value)
{
    return JS_IsObject(value) ? JS_VALUE_GET_PTR(value) : NULL;
}

static void on_exception(struct ph_call_observer *observer, JSValueConst value)
{
    struct ph_tracker *tracker = tracker_of(observer);
    struct ph_call_tracker *calls = &tracker->calls;
    const struct ph_location *location = ph_location_of_running(tracker->js);
    if (!is_shown(calls, location))
        return;
    bool passes_through = calls->unwinding && calls->thrown == identity(value);
    calls->unwinding = false;
    if (passes_through)
        return;
    calls->thrown = identity(value);
    calls->thrown_at = location;
    struct ph_buffer text = describe(tracker->js->ctx, value);
    report(tracker, event_of(PH_EVENT_THROW, location, &text));
    ph_buffer_free(&text);
}

void ph_calls_uncaught(struct ph_tracker *tracker, JSValueConst value, bool rejected)
{
    struct ph_call_tracker *calls = &tracker->calls;
    const struct ph_callback *running = ph_tracker_running(tracker);
    /* Node goes on to raise the rejection that was just told of. */
    if (!rejected && running && running->id && running->id == calls->rejected_in)
        return;
    bool known = calls->thrown == identity(value) && (calls->thrown || !rejected);
    struct ph_buffer text = describe(tracker->js->ctx, value);
    const struct ph_location *origin =
        known ? calls->thrown_at : ph_location_of_error(tracker->js, value);
    struct ph_event event = event_of(PH_EVENT_UNCAUGHT, origin, &text);
    event.number = rejected;
    ph_tracker_write(tracker, &event);
    calls->rejected_in = rejected && running ? running->id : 0;
    ph_buffer_free(&text);
}

void ph_calls_start(struct ph_tracker *tracker)
{
    tracker->calls.observer = (struct ph_call_observer){on_call, on_return, on_exception};
    if (tracker->trace && tracker->calls.detail)
        tracker->js->engine->call_observer = &tracker->calls.observer;
}
