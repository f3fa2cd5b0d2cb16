#include "base/digits.h"

#include <stdbool.h>

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

char *ph_hex_write(char *out, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *at = bytes; size--; at++) {
        uint8_t byte = *at;
        *out++ = digits[byte >> 4];
        *out++ = digits[byte & 15];
    }
    return out;
}

static char *write_base64(char *out, const uint8_t *at, size_t size, const char *digits, bool pad)
{
    for (; size >= 3; size -= 3, at += 3) {
        unsigned group = (unsigned)at[0] << 16 | at[1] << 8 | at[2];
        *out++ = digits[group >> 18];
        *out++ = digits[group >> 12 & 63];
        *out++ = digits[group >> 6 & 63];
        *out++ = digits[group & 63];
    }
    if (!size)
        return out;
    unsigned group = (unsigned)at[0] << 16 | (size > 1 ? at[1] << 8 : 0);
    for (size_t i = 0; i <= size; i++)
        *out++ = digits[group >> (18 - 6 * i) & 63];
    for (; pad && size < 3; size++)
        *out++ = '=';
    return out;
}

char *ph_base64_write(char *out, const void *bytes, size_t size)
{
    return write_base64(out, bytes, size, LETTERS_AND_DIGITS "+/", true);
}

char *ph_base64url_write(char *out, const void *bytes, size_t size)
{
    return write_base64(out, bytes, size, LETTERS_AND_DIGITS "-_", false);
}

#define RUN2(c, v) [c] = (v), [(c) + 1] = (v) + 1
#define RUN6(c, v) RUN2(c, v), RUN2((c) + 2, (v) + 2), RUN2((c) + 4, (v) + 4)
#define RUN10(c, v) RUN6(c, v), RUN2((c) + 6, (v) + 6), RUN2((c) + 8, (v) + 8)
#define RUN26(c, v) RUN10(c, v), RUN10((c) + 10, (v) + 10), RUN6((c) + 20, (v) + 20)
const uint8_t ph_hex_values[256] = {RUN10('0', 1), RUN6('a', 11), RUN6('A', 11)};
const uint8_t ph_base64_values[256] = {
    RUN26('A', 1), RUN26('a', 27), RUN10('0', 53), ['+'] = 63, ['-'] = 63, ['/'] = 64, ['_'] = 64,
};
