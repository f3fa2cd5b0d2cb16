#include "daemon/buffer.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "js/shared/encoding/character.h"

enum { LEAST_ROOM = 128 };

static char *reserve(struct ph_buffer *buffer, size_t size)
{
    if (!buffer->bytes || buffer->size + size >= buffer->room) {
        buffer->room = MAX(buffer->size + size + LEAST_ROOM, 2 * buffer->room);
        buffer->bytes = ph_must(realloc(buffer->bytes, buffer->room));
    }
    return buffer->bytes + buffer->size;
}

void ph_buffer_add(struct ph_buffer *buffer, const void *bytes, size_t size)
{
    char *end = reserve(buffer, size);
    if (size)
        memcpy(end, bytes, size);
    end[size] = '\0';
    buffer->size += size;
}

void ph_buffer_text(struct ph_buffer *buffer, const char *text)
{
    ph_buffer_add(buffer, text, strlen(text));
}

void ph_buffer_texts(struct ph_buffer *buffer, const char *const *texts)
{
    while (*texts)
        ph_buffer_text(buffer, *texts++);
}

void ph_buffer_vformat(struct ph_buffer *buffer, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    char *end = reserve(buffer, 0);
    size_t size = (size_t)vsnprintf(end, buffer->room - buffer->size, format, values);
    if (buffer->size + size >= buffer->room)
        vsnprintf(reserve(buffer, size), size + 1, format, again);
    buffer->size += size;
    va_end(again);
}

void ph_buffer_format(struct ph_buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(buffer, format, values);
    va_end(values);
}

static bool stands_as_it_is(unsigned char ascii, enum ph_escape how)
{
    if (how == PH_ESCAPE_JSON)
        return ascii >= ' ' && ascii != '"' && ascii != '\\';
    return how == PH_ESCAPE_NOTHING || (ascii >= ' ' && ascii != 0x7f) || ascii == '\t';
}

void ph_buffer_escape(struct ph_buffer *buffer, const char *bytes, size_t size, enum ph_escape how)
{
    size_t added = 0;
    for (size_t i = 0; i < size;) {
        const unsigned char *at = (const unsigned char *)bytes + i;
        size_t length = *at < 0x80 ? stands_as_it_is(*at, how) : ph_utf8_whole(at, size - i);
        if (length) {
            i += length;
            continue;
        }
        ph_buffer_add(buffer, bytes + added, i - added);
        added = ++i;
        if (*at >= 0x80)
            ph_buffer_text(buffer, "\xef\xbf\xbd");
        else if (*at >= ' ' && how == PH_ESCAPE_JSON)
            ph_buffer_add(buffer, (char[]){'\\', (char)*at}, 2);
        else
            ph_buffer_format(buffer, how == PH_ESCAPE_JSON ? "\\u%04x" : "\\x%02x", *at);
    }
    ph_buffer_add(buffer, size ? bytes + added : "", size - added);
}

void ph_buffer_quote(struct ph_buffer *buffer, const char *text)
{
    ph_buffer_text(buffer, "\"");
    ph_buffer_escape(buffer, text, strlen(text), PH_ESCAPE_JSON);
    ph_buffer_text(buffer, "\"");
}

void ph_buffer_drop(struct ph_buffer *buffer, size_t size)
{
    if (!size)
        return;
    buffer->size -= size;
    memmove(buffer->bytes, buffer->bytes + size, buffer->size + 1);
}

void ph_buffer_free(struct ph_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct ph_buffer){0};
}
