#include "js/shared/encoding/utf8.h"

#include <string.h>

static const uint8_t replacement[] = {0xef, 0xbf, 0xbd};

size_t ph_ascii_span(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    for (uint64_t word; at + sizeof(word) <= size; at += sizeof(word)) {
        memcpy(&word, bytes + at, sizeof(word));
        if (word & 0x8080808080808080)
            break;
    }
    while (at < size && bytes[at] < 0x80)
        at++;
    return at;
}

/* The length of the character that a byte past ASCII begins, or 0 if it begins none. */
static inline size_t promised(uint8_t lead)
{
    return lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/* How much of that character is there and valid. The first byte always counts. */
static inline size_t delivered(const uint8_t *bytes, size_t size)
{
    uint8_t lead = bytes[0];
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    size_t count = 1, wanted = promised(lead);
    for (; count < wanted && count < size; count++, low = 0x80, high = 0xbf)
        if (bytes[count] < low || bytes[count] > high)
            break;
    return count;
}

size_t ph_utf8_span(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (at < size) {
        if (bytes[at] < 0x80) {
            at += ph_ascii_span(bytes + at, size - at);
            continue;
        }
        size_t count = delivered(bytes + at, size - at);
        if (count != promised(bytes[at]))
            break;
        at += count;
    }
    return at;
}

size_t ph_utf8_unfinished(const uint8_t *bytes, size_t size)
{
    for (size_t count = 1; count <= 3 && count <= size; count++) {
        const uint8_t *lead = bytes + size - count;
        if (promised(*lead) > count && delivered(lead, count) == count)
            return count;
    }
    return 0;
}

JSValue ph_js_new_utf8(JSContext *ctx, const uint8_t *bytes, size_t size)
{
    size_t valid = ph_utf8_span(bytes, size);
    if (valid == size)
        return JS_NewStringLen(ctx, (const char *)bytes, size);

    uint8_t *mended = js_malloc(ctx, valid + (size - valid) * sizeof(replacement));
    if (!mended)
        return JS_EXCEPTION;
    uint8_t *end = mempcpy(mended, bytes, valid);
    for (size_t at = valid; at < size; at += valid) {
        end = mempcpy(end, replacement, sizeof(replacement));
        at += delivered(bytes + at, size - at);
        valid = ph_utf8_span(bytes + at, size - at);
        end = mempcpy(end, bytes + at, valid);
    }
    JSValue text = JS_NewStringLen(ctx, (const char *)mended, (size_t)(end - mended));
    js_free(ctx, mended);
    return text;
}

void ph_utf8_mend_surrogates(uint8_t *bytes, size_t size)
{
    const uint8_t *end = bytes + size;
    for (uint8_t *at = bytes; at < end && (at = memchr(at, 0xed, (size_t)(end - at))); at += 3)
        if (at[1] >= 0xa0)
            memcpy(at, replacement, sizeof(replacement));
}
