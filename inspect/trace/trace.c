#include "inspect/trace/trace.h"

#include <stdlib.h>
#include <strings.h>

char *(*ph_trace_mask)(const char *text, size_t *size);

const struct ph_trace_format *ph_trace_format_for(const char *target)
{
    const char *dot = strrchr(target, '.');
    if (!dot)
        return strcmp(target, "-") == 0 ? &ph_trace_text : NULL;
    if (strcasecmp(dot, ".json") == 0)
        return &ph_trace_chrome;
    return strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0 ? &ph_trace_page : NULL;
}

struct ph_trace *ph_trace_open(const struct ph_trace_format *format, int fd,
                               const struct ph_mode *mode, const struct ph_js_options *program)
{
    struct ph_trace *trace = calloc(1, sizeof(*trace) + format->state_size);
    if (!trace)
        return NULL;
    trace->format = format;
    trace->mode = mode;
    trace->program = program;
    trace->state = trace + 1;
    trace->out.fd = fd;
    pthread_mutex_init(&trace->lock, NULL);
    format->open(trace);
    return trace;
}

void ph_trace_write(struct ph_trace *trace, const struct ph_event *event)
{
    struct ph_event masked;
    char *copy = NULL;
    pthread_mutex_lock(&trace->lock);
    if (event->text && ph_trace_mask) {
        masked = *event;
        masked.text = copy = ph_trace_mask(event->text, &masked.size);
        event = &masked;
    }
    if (!trace->closed)
        trace->format->write(trace, event);
    pthread_mutex_unlock(&trace->lock);
    free(copy);
}

int ph_trace_close(struct ph_trace *trace)
{
    pthread_mutex_lock(&trace->lock);
    if (!trace->closed) {
        trace->closed = true;
        trace->format->close(trace);
        ph_writer_flush(&trace->out);
    }
    pthread_mutex_unlock(&trace->lock);
    return trace->out.error;
}
