#include "inspect/trace/trace.h"

#include <stdlib.h>

char *(*ph_trace_mask)(const char *text, size_t *size);

struct ph_trace *ph_trace_open(const struct ph_trace_format *format, int fd,
                               const struct ph_mode *mode, const struct ph_js_options *program)
{
    struct ph_trace *trace = calloc(1, sizeof(*trace));
    if (!trace)
        return NULL;
    trace->format = format;
    trace->mode = mode;
    trace->program = program;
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
