#include "inspect/trace/writer.h"

#include "base/io.h"
#include "base/utf8.h"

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
    const unsigned char *text = (const unsigned char *)bytes;
    size_t plain = 0;
    ph_put(out, "\"");
    for (size_t at = 0; at < size;) {
        unsigned c = text[at];
        size_t length = c >= 0x80 ? ph_utf8_whole(text + at, size - at)
                                  : c >= ' ' && c != '"' && c != '\\' && c != '<';
        if (length) {
            at += length;
            continue;
        }
        ph_put_bytes(out, bytes + plain, at - plain);
        if (c == '\n' || c >= 0x80)
            ph_put(out, c == '\n' ? "\\n" : "\\ufffd");
        else
            ph_put_bytes(
                out,
                (char[]){'\\', 'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]}, 6);
        plain = ++at;
    }
    ph_put_bytes(out, bytes + plain, size - plain);
    ph_put(out, "\"");
}
