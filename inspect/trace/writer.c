#include "inspect/trace/writer.h"

#include <errno.h>

#include "base/escape.h"
#include "base/io.h"

void ph_writer_flush(struct ph_writer *out)
{
    if (!out->error)
        out->error = ph_write_all(out->fd, out->bytes, out->used);
    out->used = 0;
}

void ph_put_long(struct ph_writer *out, const char *bytes, size_t size)
{
    ph_writer_flush(out);
    if (size <= sizeof(out->bytes))
        memcpy(out->bytes, bytes, out->used = size);
    else if (!out->error)
        out->error = ph_write_all(out->fd, bytes, size);
}

void ph_put_number(struct ph_writer *out, uint64_t number)
{
    char digits[20], *at = digits + sizeof(digits);
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    ph_put_bytes(out, at, (size_t)(digits + sizeof(digits) - at));
}

void ph_put_thousandths(struct ph_writer *out, uint64_t number)
{
    ph_put_number(out, number / 1000);
    const char decimals[] = {'.', (char)('0' + number / 100 % 10), (char)('0' + number / 10 % 10),
                             (char)('0' + number % 10)};
    ph_put_bytes(out, decimals, sizeof(decimals));
}

void ph_put_string(struct ph_writer *out, const char *bytes, size_t size)
{
    ph_buffer_truncate(&out->escaped, 0);
    ph_buffer_escape(&out->escaped, bytes, size, PH_ESCAPE_JSON_IN_HTML);
    if (out->escaped.failed) {
        out->error = -ENOMEM;
        return;
    }
    ph_put(out, "\"");
    ph_put_bytes(out, out->escaped.bytes, out->escaped.size);
    ph_put(out, "\"");
}

void ph_put_lines(struct ph_writer *out, const char *bytes, size_t size)
{
    ph_put(out, "[");
    for (const char *at = bytes, *stop = at + size; at < stop;) {
        const char *end = memchr(at, '\n', (size_t)(stop - at));
        ph_put(out, at == bytes ? "" : ", ");
        ph_put_string(out, at, (size_t)((end ? end : stop) - at));
        at = end ? end + 1 : stop;
    }
    ph_put(out, "]");
}
