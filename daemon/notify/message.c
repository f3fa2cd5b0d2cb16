#include "daemon/notify/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include "base/digits.h"
#include "daemon/kinds/event.h"
#include "daemon/log/mask.h"
#include "daemon/time/duration.h"

#define ELLIPSIS "\xe2\x80\xa6"

/* ---- The event ---- */

/* The length of the terminal's control sequence, such as a colour, raw or escaped; or 0. */
static size_t sequence_length(const char *at)
{
    size_t length = *at == '\x1b' ? 1 : strncmp(at, "\\x1b", 4) == 0 ? 4 : 0;
    if (!length || at[length++] != '[')
        return 0;
    length += strspn(at + length, "0123456789;:?");
    return length + (at[length] >= '@' && at[length] <= '~');
}

/* For free(). It is masked once more, since a colour may have split a secret. */
static char *without_controls(const char *text)
{
    struct ph_buffer plain = {0}, masked = {0};
    ph_buffer_text(&plain, "");
    for (const char *at = text; *at; at++) {
        if (sequence_length(at))
            at += sequence_length(at) - 1;
        else if (*at == '\r')
            ph_buffer_text(&plain, at[1] == '\n' ? "" : "\n");
        else if (((unsigned char)*at >= ' ' && *at != 0x7f) || *at == '\n' || *at == '\t')
            ph_buffer_add(&plain, at, 1);
    }
    while (plain.size && plain.bytes[plain.size - 1] == '\n')
        ph_buffer_truncate(&plain, plain.size - 1);
    if (plain.size)
        ph_mask(&masked, plain.bytes, plain.size, false);
    ph_buffer_free(&plain);
    return masked.bytes ? masked.bytes : ph_format("%s", "");
}

char *ph_message_sentence(const struct ph_daemon_job *job, enum ph_news news,
                          const struct ph_run_outcome *outcome)
{
    if (news == PH_NEWS_RECOVERY)
        return ph_format("has recovered");
    if (news == PH_NEWS_CLOSED)
        return ph_format("is no longer reported here, because the config has changed");
    int64_t seconds = (ph_wall_ms() - job->record.incident) / 1000;
    struct ph_buffer text = {0};
    if (news == PH_NEWS_REMINDER)
        ph_buffer_format(&text, "is still failing after %s",
                         ph_duration_format(seconds > 0 ? (uint64_t)seconds * PH_SECOND : 0).text);
    else
        ph_buffer_text(&text, "is failing");
    PH_BUFFER_TEXTS(&text, ": ", outcome->result, *outcome->last_error ? ": " : "",
                    outcome->last_error);
    return text.bytes;
}

json_t *ph_message_event(const struct ph_daemon_job *job, enum ph_news news,
                         const struct ph_run_outcome *outcome, const char *output)
{
    static const char *const types[] = {"failure", "reminder", "recovery", "closed"};
    struct ph_buffer event = {0};
    struct utsname machine;
    uint64_t id;
    uname(&machine);
    getentropy(&id, sizeof(id));
    char *raw = ph_message_sentence(job, news, outcome);
    char *sentence = without_controls(raw);
    char *plain = without_controls(output);
    char *incident = ph_format("%s/%" PRId64, job->name, job->record.incident);
    ph_event_begin(&event, job->spec, types[news], sentence);
    ph_event_add(&event, "host", machine.nodename);
    ph_event_add(&event, "result", outcome->result);
    ph_event_add(&event, "output", plain);
    ph_event_add(&event, "incident", incident);
    ph_buffer_format(&event, ",\"failures\":%u,\"id\":\"%016" PRIx64 "\"",
                     news == PH_NEWS_RECOVERY ? 0 : job->record.streak, id);
    free(raw);
    free(sentence);
    free(plain);
    free(incident);
    return ph_event_end(&event);
}

static const char *text_at(const json_t *fields, const char *key)
{
    const char *text = json_string_value(json_object_get(fields, key));
    return text ? text : "";
}

struct ph_message ph_message_open(const json_t *event)
{
    json_t *fields = json_loads(json_string_value(event), 0, NULL);
    const char *type = text_at(fields, "type");
    bool is_recovery = strcmp(type, "recovery") == 0;
    return (struct ph_message){.json = json_string_value(event),
                               .fields = fields,
                               .id = text_at(fields, "id"),
                               .incident = text_at(fields, "incident"),
                               .job = text_at(fields, "job"),
                               .text = text_at(fields, "text"),
                               .output = text_at(fields, "output"),
                               .host = text_at(fields, "host"),
                               .time = text_at(fields, "time"),
                               .is_recovery = is_recovery,
                               .is_last = is_recovery || strcmp(type, "closed") == 0};
}

void ph_message_close(struct ph_message *message)
{
    json_decref(message->fields);
}

/* ---- Fitting text ---- */

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static size_t escaped_size(char byte, ph_escaper escape)
{
    return escape && escape(byte) ? strlen(escape(byte)) : 1;
}

static void add_escaped(struct ph_buffer *out, const char *at, const char *end, ph_escaper escape)
{
    for (; at < end; at++)
        ph_buffer_add(out, escape && escape(*at) ? escape(*at) : at, escaped_size(*at, escape));
}

void ph_message_add_start(struct ph_buffer *out, const char *text, size_t max, ph_escaper escape)
{
    const char *end = text;
    for (size_t size = strlen(ELLIPSIS); *end && (size += escaped_size(*end, escape)) <= max;)
        end++;
    while (end > text && continues_character(*end))
        end--;
    add_escaped(out, text, end, escape);
    ph_buffer_text(out, *end ? ELLIPSIS : "");
}

static void add_end(struct ph_buffer *out, const char *text, size_t max, ph_escaper escape)
{
    const char *end = strchr(text, '\0'), *start = end;
    for (size_t size = strlen(ELLIPSIS);
         start > text && (size += escaped_size(start[-1], escape)) <= max;)
        start--;
    while (continues_character(*start))
        start++;
    ph_buffer_text(out, start > text ? ELLIPSIS : "");
    add_escaped(out, start, end, escape);
}

void ph_message_add_body(struct ph_buffer *out, const struct ph_message *message, size_t max,
                         ph_escaper escape)
{
    size_t limit = out->size + max;
    char *origin = ph_format("\non %s, at %s", message->host, message->time);
    ph_message_add_start(out, message->text, max / 3, escape);
    ph_message_add_start(out, origin, max / 3, escape);
    free(origin);
    if (!*message->output)
        return;
    ph_buffer_text(out, "\n\n");
    add_end(out, message->output, limit - out->size, escape);
}

void ph_message_add_header(struct ph_buffer *out, const char *text, const char *fold)
{
    /* A line with an encoded word has at most 76 characters, with the header's name. */
    enum { WORD_BYTES = 39 };
    bool plain = !strstr(text, "=?");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        plain &= *at >= ' ' && *at < 0x7f;
    if (plain) {
        ph_buffer_text(out, text);
        return;
    }
    for (size_t size; *text; text += size) {
        for (size = strnlen(text, WORD_BYTES); continues_character(text[size]);)
            size--;
        ph_buffer_text(out, "=?UTF-8?B?");
        ph_base64_write(ph_buffer_extend(out, PH_BASE64_LENGTH(size)), text, size);
        PH_BUFFER_TEXTS(out, "?=", text[size] ? fold : "");
    }
}
