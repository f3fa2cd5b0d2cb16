/* The trace for people: a line for each callback, with its output below. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "inspect/trace/trace.h"

enum { TIMES_COLUMN = 62, LONGEST_LINE = 1024, DEEPEST_INDENT = 40 };

static struct {
    bool colour;
    struct ph_event heading; /* the thread, iteration and phase last announced */
    bool headed;
    /* A callback's line has its run time, so it and its output wait until it ends. */
    bool waiting;
    struct ph_event begin;
    struct ph_callback callback;
    unsigned calls; /* that have begun and not ended */
    size_t held;
    char output[16 << 10];
} state;

static int print(struct ph_trace *trace, const char *style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* `style` is an SGR code or NULL. Returns the length without it. */
static int print(struct ph_trace *trace, const char *style, const char *format, ...)
{
    bool styled = style && state.colour;
    char text[LONGEST_LINE];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, sizeof(text), format, values);
    va_end(values);
    const char *parts[] = {"\033[", style, "m", text, "\033[m"};
    for (size_t i = 0; i < PH_COUNT(parts); i++)
        if (styled || parts[i] == text)
            ph_put(&trace->out, parts[i]);
    return length;
}

static double ms(uint64_t time)
{
    return (double)time / (double)PH_MS;
}

static void print_heading(struct ph_trace *trace, const struct ph_event *event)
{
    const struct ph_event *last = &state.heading;
    if (state.headed && last->thread == event->thread && last->phase == event->phase &&
        last->iteration == event->iteration)
        return;
    if (event->thread)
        print(trace, "1;35", "worker %u: ", event->thread);
    if (event->phase == PH_PHASE_NONE)
        print(trace, "1", "%s the loop", event->iteration ? "after" : "before");
    else if (event->phase == PH_PHASE_TASK)
        print(trace, "1", "iteration %" PRIu64 ", task source: %s", event->iteration,
              ph_queue_name(state.callback.queue));
    else if (event->iteration)
        print(trace, "1", "iteration %" PRIu64 ", %s phase", event->iteration,
              ph_phase_name(event->phase));
    else
        print(trace, "1", "first %s phase", ph_phase_name(event->phase));
    print(trace, "2", " at %.3f ms\n", ms(event->time));
    state.heading = *event;
    state.headed = true;
}

/* Prints the callback that waits, and what it has written. `end` is NULL if it still runs. */
static void release(struct ph_trace *trace, const struct ph_event *end)
{
    if (!state.waiting)
        return;
    state.waiting = false;
    const struct ph_callback *callback = end ? end->callback : &state.callback;
    const struct ph_location *location = callback->location;
    print_heading(trace, &state.begin);

    int width =
        print(trace, "2", "%*s#%" PRIu64 " ", 2 * (int)state.begin.depth + 2, "", callback->id);
    width += print(trace, "36", "%s", callback->name);
    if (callback->delay)
        width += print(trace, "36", " (%.12g ms)", ms(callback->delay));
    if (location)
        width += print(trace, NULL, ", from %s%s%s", location->api ? location->api : "",
                       location->api ? " at " : "", location->site);
    else if (callback->first && callback->queue == PH_QUEUE_MICROTASKS)
        width += print(trace, NULL, ", first call at %s", callback->first->site);
    if (callback->parent)
        width += print(trace, "2", ", caused by #%" PRIu64, callback->parent);
    print(trace, NULL, "%*s", width < TIMES_COLUMN ? TIMES_COLUMN - width : 0, "");
    if (callback->announced)
        print(trace, "2", "  waited %.3f ms", ms(callback->began - callback->queued));
    if (end)
        print(trace, "2", "  ran %.3f ms", ms(end->time - callback->began));
    ph_put(&trace->out, "\n");
    ph_put_bytes(&trace->out, state.output, state.held);
    state.held = 0;
}

static void hold(struct ph_trace *trace, const char *bytes, size_t size)
{
    if (size > sizeof(state.output) - state.held)
        release(trace, NULL);
    if (!state.waiting) {
        ph_put_bytes(&trace->out, bytes, size);
        return;
    }
    memcpy(state.output + state.held, bytes, size);
    state.held += size;
}

static void hold_lines(struct ph_trace *trace, const struct ph_event *event, const char *mark)
{
    unsigned calls = state.calls;
    calls = calls < DEEPEST_INDENT ? calls : DEEPEST_INDENT;
    for (const char *at = event->text, *stop = at + event->size; at < stop;) {
        const char *end = memchr(at, '\n', (size_t)(stop - at));
        end = end ? end : stop;
        for (unsigned level = 0; level <= event->depth + calls; level++)
            hold(trace, "  ", 2);
        hold(trace, mark, strlen(mark));
        hold(trace, at, (size_t)(end - at));
        hold(trace, "\n", 1);
        at = end + 1;
    }
}

static void hold_call(struct ph_trace *trace, const struct ph_event *event)
{
    bool begins = event->type == PH_EVENT_CALL;
    struct ph_event line = *event;
    char text[LONGEST_LINE];
    snprintf(text, sizeof(text), "%.*s%s%s", (int)event->size, event->text, begins ? " at " : "",
             begins ? event->location->site : "");
    line.text = text;
    line.size = strlen(text);
    state.calls -= !begins && state.calls;
    hold_lines(trace, &line, begins ? "enters " : event->number ? "throws from " : "leaves ");
    state.calls += begins;
}

static void write_event(struct ph_trace *trace, const struct ph_event *event)
{
    if (state.waiting && state.begin.thread != event->thread)
        release(trace, NULL);
    switch (event->type) {
    case PH_EVENT_BEGIN:
        release(trace, NULL);
        state.waiting = true;
        state.begin = *event;
        state.callback = *event->callback;
        break;
    case PH_EVENT_END:
        if (!state.waiting)
            print(trace, "2", "%*s#%" PRIu64 " ran %.3f ms in all\n", 2 * (int)event->depth + 2, "",
                  event->callback->id, ms(event->time - event->callback->began));
        release(trace, event);
        ph_writer_flush(&trace->out);
        break;
    case PH_EVENT_OUTPUT:
        state.callback.first = event->callback ? event->callback->first : NULL;
        hold_lines(trace, event, event->number == 1 ? "> " : "! ");
        break;
    case PH_EVENT_PAINT:
        hold_lines(trace, event, "shows ");
        break;
    case PH_EVENT_REQUEST:
    case PH_EVENT_RESPONSE:
        hold_lines(trace, event, event->type == PH_EVENT_REQUEST ? "requests " : "request ended: ");
        break;
    case PH_EVENT_SERVE:
        hold_lines(trace, event, "serves ");
        break;
    case PH_EVENT_WAIT:
    case PH_EVENT_WAITED:
        hold_lines(trace, event, event->type == PH_EVENT_WAIT ? "waits for " : "child ended: ");
        break;
    case PH_EVENT_CALL:
    case PH_EVENT_RETURN:
        hold_call(trace, event);
        break;
    default:
        break;
    }
}

static void open_text(struct ph_trace *trace)
{
    state.colour = isatty(trace->out.fd) && !getenv("NO_COLOR");
}

static void close_text(struct ph_trace *trace)
{
    release(trace, NULL);
}

const struct ph_trace_format ph_trace_text = {true, false, open_text, write_event, close_text};
