/*
 * `job.event`: why a run happens. An event is JSON text, kept in a jansson
 * string so that queues and the thread that saves them can share it.
 */
#ifndef PH_DAEMON_KINDS_EVENT_H
#define PH_DAEMON_KINDS_EVENT_H

#include <jansson.h>

#include "daemon/config/config.h"

/* Begins an event in an empty buffer, with `type`, `job`, `text` and `time`. */
void ph_event_begin(struct ph_buffer *event, const struct ph_spec *about, const char *type,
                    const char *text);
void ph_event_add(struct ph_buffer *event, const char *key, const char *text);
/* Frees the buffer. */
json_t *ph_event_end(struct ph_buffer *event);

/* An event with no details. */
json_t *ph_event_plain(const struct ph_spec *about, const char *type, const char *what_happened);
json_t *ph_event_manual(const struct ph_spec *about);

#endif
