#include "js/shared/encoding/utf8.h"

#include <string.h>

#include "js/shared/encoding/character.h"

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

size_t ph_utf8_span(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (at < size) {
        if (bytes[at] < 0x80) {
            at += ph_ascii_span(bytes + at, size - at);
            continue;
        }
        size_t count = ph_utf8_whole(bytes + at, size - at);
        if (!count)
            break;
        at += count;
    }
    return at;
}

size_t ph_utf8_unfinished(const uint8_t *bytes, size_t size)
{
    for (size_t count = 1; count <= 3 && count <= size; count++) {
        const uint8_t *lead = bytes + size - count;
        if (ph_utf8_promised(*lead) > count && ph_utf8_delivered(lead, count) == count)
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
        at += ph_utf8_delivered(bytes + at, size - at);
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
