/*
 * The callbacks of a run's main thread, and the lines that each printed. The run
 * keeps them as it hears its events, and hands them over behind its log.
 */
#ifndef PH_INSPECT_COMPARE_HISTORY_H
#define PH_INSPECT_COMPARE_HISTORY_H

#include "inspect/trace/event.h"

struct ph_history_entry {
    size_t size;  /* with its text and padding */
    size_t lines; /* of stdout; 0 in the entry for a callback's beginning */
    uint64_t id, parent;
    uint64_t queued, began, delay; /* in microseconds */
    enum ph_queue queue;
    bool announced;
    char name[]; /* and then a site: of the printing, or else of what asked for the callback */
};

/* Writes what ph_trace_log does, then a NUL, then the entries. */
extern const struct ph_trace_format ph_trace_log_and_history;

struct ph_history {
    struct ph_buffer bytes;
    const struct ph_history_entry **entries; /* oldest first */
    size_t count;
};

/* It is empty if the run crashed, or memory ran out. */
struct ph_history ph_history_read(const struct ph_buffer *trace);
void ph_history_free(struct ph_history *history);

/* "file:line", or empty. */
static inline const char *ph_history_site(const struct ph_history_entry *entry)
{
    return strchr(entry->name, '\0') + 1;
}

#endif
