#include "daemon/kinds/event.h"

#include <stdlib.h>

#include "base/escape.h"
#include "daemon/time/clocks.h"
#include "daemon/time/timestamp.h"

void ph_event_add(struct ph_buffer *event, const char *key, const char *text)
{
    ph_buffer_format(event, "%s\"%s\":", event->size ? "," : "{", key);
    ph_buffer_quote(event, text);
}

void ph_event_begin(struct ph_buffer *event, const struct ph_spec *about, const char *type,
                    const char *text)
{
    char *sentence = ph_format("%s %s", about->name, text);
    ph_event_add(event, "type", type);
    ph_event_add(event, "job", about->name);
    ph_event_add(event, "text", sentence);
    ph_event_add(event, "time", ph_timestamp(&about->config->zone, ph_wall_ms(), true).text);
    free(sentence);
}

json_t *ph_event_end(struct ph_buffer *event)
{
    ph_buffer_text(event, "}");
    json_t *text = ph_must(json_stringn_nocheck(event->bytes, event->size));
    ph_buffer_free(event);
    return text;
}

json_t *ph_event_plain(const struct ph_spec *about, const char *type, const char *what_happened)
{
    struct ph_buffer event = {0};
    ph_event_begin(&event, about, type, what_happened);
    return ph_event_end(&event);
}

json_t *ph_event_manual(const struct ph_spec *about)
{
    return ph_event_plain(about, "manual", "was run by hand");
}
