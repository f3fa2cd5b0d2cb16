/* The viewer's page is its head, then logs with commas between them, then its tail. */
#ifndef PH_INSPECT_TRACE_PAGE_H
#define PH_INSPECT_TRACE_PAGE_H

#include "base/buffer.h"

/* What a page says about its runs: see `Trace` in inspect/viewer/viewer.js. Texts may be NULL. */
struct ph_page_notes {
    const char *verdict, *reasons;
    size_t difference;
    bool replay;
};

void ph_page_add_head(struct ph_buffer *out);
void ph_page_add_tail(struct ph_buffer *out, const struct ph_page_notes *notes);

/* Writes a whole page of what ph_trace_log wrote. Returns 0 or a negative errno. */
int ph_page_write(int fd, const char *const *logs, size_t count, const struct ph_page_notes *notes);

#endif
