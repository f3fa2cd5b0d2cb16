/* Buffered output with JSON strings and numbers, several times faster than stdio. */
#ifndef PH_INSPECT_TRACE_WRITER_H
#define PH_INSPECT_TRACE_WRITER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/buffer.h"

struct ph_writer {
    int fd;
    int error;                /* the first negative errno; later output is dropped */
    struct ph_buffer escaped; /* the last string; kept for its memory */
    size_t used;
    char bytes[64 << 10];
};

void ph_writer_flush(struct ph_writer *out);
void ph_put_long(struct ph_writer *out, const char *bytes, size_t size);

static inline void ph_put_bytes(struct ph_writer *out, const char *bytes, size_t size)
{
    if (size > sizeof(out->bytes) - out->used) {
        ph_put_long(out, bytes, size);
        return;
    }
    memcpy(out->bytes + out->used, bytes, size);
    out->used += size;
}

static inline void ph_put(struct ph_writer *out, const char *text)
{
    ph_put_bytes(out, text, strlen(text));
}

void ph_put_number(struct ph_writer *out, uint64_t number);

/* `number` divided by a thousand, with three decimals. */
void ph_put_thousandths(struct ph_writer *out, uint64_t number);

/* A JSON string. Invalid UTF-8 is repaired, and '<' escaped so that it is safe in a page. */
void ph_put_string(struct ph_writer *out, const char *bytes, size_t size);

static inline void ph_put_quoted(struct ph_writer *out, const char *text)
{
    ph_put_string(out, text, strlen(text));
}

/* A JSON array of the text's lines. */
void ph_put_lines(struct ph_writer *out, const char *bytes, size_t size);

#endif
