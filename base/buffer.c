#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MIN_GROWTH = 128 };

void (*ph_buffer_out_of_memory)(void);

char *ph_buffer_reserve(struct ph_buffer *buffer, size_t size)
{
    if (size > (buffer->max_size ? buffer->max_size : SIZE_MAX / 4) - buffer->size)
        buffer->failed = true;
    if (buffer->failed)
        return NULL;
    if (size >= buffer->capacity - buffer->size) {
        size_t capacity = MAX(buffer->size + size + MIN_GROWTH, 2 * buffer->capacity);
        char *bytes = realloc(buffer->bytes, capacity);
        if (!bytes) {
            if (ph_buffer_out_of_memory)
                ph_buffer_out_of_memory();
            buffer->failed = true;
            return NULL;
        }
        bytes[buffer->size] = '\0';
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    return buffer->bytes + buffer->size;
}

char *ph_buffer_extend(struct ph_buffer *buffer, size_t size)
{
    char *added = ph_buffer_reserve(buffer, size);
    if (added) {
        added[size] = '\0';
        buffer->size += size;
    }
    return added;
}

void ph_buffer_add(struct ph_buffer *buffer, const void *bytes, size_t size)
{
    char *added = ph_buffer_extend(buffer, size);
    if (added && size)
        memcpy(added, bytes, size);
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
    char *end = ph_buffer_reserve(buffer, 0);
    if (!end)
        return;
    va_list again;
    va_copy(again, values);
    size_t spare = buffer->capacity - buffer->size;
    size_t size = (size_t)vsnprintf(end, spare, format, values); /* an error is too large to add */
    end = ph_buffer_extend(buffer, size);
    if (!end)
        buffer->bytes[buffer->size] = '\0';
    else if (size >= spare)
        vsnprintf(end, size + 1, format, again);
    va_end(again);
}

void ph_buffer_format(struct ph_buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(buffer, format, values);
    va_end(values);
}

void ph_buffer_drop(struct ph_buffer *buffer, size_t size)
{
    if (!size)
        return;
    buffer->size -= size;
    memmove(buffer->bytes, buffer->bytes + size, buffer->size + 1);
}

void ph_buffer_truncate(struct ph_buffer *buffer, size_t size)
{
    if (size < buffer->size)
        buffer->bytes[buffer->size = size] = '\0';
}

void ph_buffer_free(struct ph_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct ph_buffer){0};
}
