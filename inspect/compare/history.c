#include "inspect/compare/history.h"

#include <stdalign.h>
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/trace/trace.h"

/* A longer run has no explanation for its later lines. */
static struct ph_buffer kept = {.max_size = 128 << 20};

static void keep(const struct ph_callback *callback, const struct ph_location *location,
                 size_t lines)
{
    const char *site = location ? location->site : "";
    size_t size = sizeof(struct ph_history_entry) + strlen(callback->name) + 1 + strlen(site) + 1;
    size = roundup(size, alignof(struct ph_history_entry));
    struct ph_history_entry *entry = (void *)ph_buffer_extend(&kept, size);
    if (!entry)
        return;
    *entry = (struct ph_history_entry){size,
                                       lines,
                                       callback->id,
                                       callback->parent,
                                       callback->queued / 1000,
                                       callback->began / 1000,
                                       callback->delay / 1000,
                                       callback->queue,
                                       callback->announced};
    stpcpy(stpcpy(entry->name, callback->name) + 1, site);
}

static void open_history(struct ph_trace *trace)
{
    ph_trace_log.open(trace);
}

static void write_event(struct ph_trace *trace, const struct ph_event *event)
{
    ph_trace_log.write(trace, event);
    /* A worker's output is printed by the main thread. */
    if (event->thread)
        return;
    if (event->type == PH_EVENT_BEGIN)
        keep(event->callback, event->callback->location, 0);
    if (event->type != PH_EVENT_OUTPUT || event->number != 1)
        return;
    size_t lines = 0;
    for (size_t at = 0; at < event->size; at++)
        lines += event->text[at] == '\n';
    if (lines)
        keep(event->callback ? event->callback : &(struct ph_callback){.name = ""}, event->location,
             lines);
}

static void close_history(struct ph_trace *trace)
{
    ph_trace_log.close(trace);
    ph_put_bytes(&trace->out, "", 1);
    if (kept.size)
        ph_put_bytes(&trace->out, kept.bytes, kept.size);
}

const struct ph_trace_format ph_trace_log_and_history = {false, true, open_history, write_event,
                                                         close_history};

struct ph_history ph_history_read(const struct ph_buffer *trace)
{
    struct ph_history history = {0};
    size_t start = MIN(strlen(trace->bytes) + 1, trace->size), size = trace->size - start;
    /* The copy is aligned. */
    ph_buffer_add(&history.bytes, trace->bytes + start, size);
    history.entries = calloc(size / sizeof(struct ph_history_entry) + 1, sizeof(void *));
    for (size_t at = 0;
         history.entries && history.bytes.size - at >= sizeof(struct ph_history_entry);) {
        const struct ph_history_entry *entry = (void *)(history.bytes.bytes + at);
        if ((at += entry->size) > size)
            break;
        history.entries[history.count++] = entry;
    }
    return history;
}

void ph_history_free(struct ph_history *history)
{
    ph_buffer_free(&history->bytes);
    free(history->entries);
}
