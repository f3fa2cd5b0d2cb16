#include "base/escape.h"

#include <string.h>

#include "base/utf8.h"

static bool is_plain(uint8_t ascii, enum ph_escape how)
{
    if (how == PH_ESCAPE_NOTHING)
        return true;
    if (how == PH_ESCAPE_HTML)
        return ascii != '<' && ascii != '>' && ascii != '&';
    if (how == PH_ESCAPE_CONTROLS)
        return (ascii >= ' ' && ascii != 0x7f) || ascii == '\t';
    return ascii >= ' ' && ascii != '"' && ascii != '\\' && (ascii != '<' || how == PH_ESCAPE_JSON);
}

static void add_escape(struct ph_buffer *buffer, uint8_t byte, enum ph_escape how)
{
    if (byte >= 0x80)
        ph_buffer_text(buffer, PH_UTF8_REPLACEMENT);
    else if (how == PH_ESCAPE_HTML)
        ph_buffer_text(buffer, byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;");
    else if (how == PH_ESCAPE_CONTROLS)
        ph_buffer_format(buffer, "\\x%02x", byte);
    else if (byte == '"' || byte == '\\' || byte == '\n')
        ph_buffer_add(buffer, (char[]){'\\', byte == '\n' ? 'n' : (char)byte}, 2);
    else
        ph_buffer_format(buffer, "\\u%04x", byte);
}

void ph_buffer_escape(struct ph_buffer *buffer, const char *bytes, size_t size, enum ph_escape how)
{
    size_t added = 0;
    for (size_t i = 0; i < size;) {
        const uint8_t *at = (const uint8_t *)bytes + i;
        size_t length = *at < 0x80 ? is_plain(*at, how) : ph_utf8_whole(at, size - i);
        if (length) {
            i += length;
            continue;
        }
        ph_buffer_add(buffer, bytes + added, i - added);
        add_escape(buffer, *at, how);
        added = ++i;
    }
    ph_buffer_add(buffer, size ? bytes + added : "", size - added);
}

void ph_buffer_quote(struct ph_buffer *buffer, const char *text)
{
    ph_buffer_text(buffer, "\"");
    ph_buffer_escape(buffer, text, strlen(text), PH_ESCAPE_JSON);
    ph_buffer_text(buffer, "\"");
}

static const char *skip_range(const char *at, const char *end, char low, char high)
{
    while (at < end && *at >= low && *at <= high)
        at++;
    return at;
}

size_t ph_control_sequence_length(const char *escape, const char *end)
{
    if (*escape != '\x1b')
        return 0;
    const char *at = escape + 1;
    if (at < end && *at == '[')
        at = skip_range(at + 1, end, '0', '?');
    at = skip_range(at, end, ' ', '/');
    return at < end && *at >= '0' && *at <= '~' ? (size_t)(at + 1 - escape) : 0;
}

void ph_buffer_add_plain(struct ph_buffer *buffer, const char *bytes, size_t size)
{
    ph_buffer_text(buffer, "");
    for (const char *at = bytes, *end = bytes + size; at < end;) {
        const char *escape = memchr(at, '\x1b', (size_t)(end - at));
        size_t length = escape ? ph_control_sequence_length(escape, end) : 0;
        const char *stop = escape ? escape + !length : end;
        ph_buffer_add(buffer, at, (size_t)(stop - at));
        at = stop + length;
    }
}
