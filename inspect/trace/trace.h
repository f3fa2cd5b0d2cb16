/* A trace being written, by any number of threads. */
#ifndef PH_INSPECT_TRACE_TRACE_H
#define PH_INSPECT_TRACE_TRACE_H

#include <pthread.h>

#include "inspect/trace/event.h"

struct ph_trace {
    const struct ph_trace_format *format;
    const struct ph_mode *mode;
    const struct ph_js_options *program;
    pthread_mutex_t lock;
    bool closed;
    struct ph_writer out;
};

/* Gives a copy, for free(), of any text that goes into a trace, without its secrets. May be NULL.
 */
extern char *(*ph_trace_mask)(const char *text, size_t *size);

/* Takes over `fd`. Returns NULL if memory ran out. */
struct ph_trace *ph_trace_open(const struct ph_trace_format *format, int fd,
                               const struct ph_mode *mode, const struct ph_js_options *program);

void ph_trace_write(struct ph_trace *trace, const struct ph_event *event);

/* Completes the file; later events are dropped. Returns 0 or the first write's negative errno. */
int ph_trace_close(struct ph_trace *trace);

#endif
