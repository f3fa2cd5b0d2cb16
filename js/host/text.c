#include "js/host/text.h"

#include <string.h>

JSValue ph_js_new_utf8(JSContext *ctx, const uint8_t *bytes, size_t size)
{
    size_t valid = ph_utf8_span(bytes, size);
    if (valid == size)
        return JS_NewStringLen(ctx, (const char *)bytes, size);

    uint8_t *mended = js_malloc(ctx, valid + (size - valid) * PH_UTF8_REPLACEMENT_SIZE);
    if (!mended)
        return JS_EXCEPTION;
    uint8_t *end = mempcpy(mended, bytes, valid);
    for (size_t at = valid; at < size; at += valid) {
        end = mempcpy(end, PH_UTF8_REPLACEMENT, PH_UTF8_REPLACEMENT_SIZE);
        at += ph_utf8_prefix(bytes + at, size - at);
        valid = ph_utf8_span(bytes + at, size - at);
        end = mempcpy(end, bytes + at, valid);
    }
    JSValue text = JS_NewStringLen(ctx, (const char *)mended, (size_t)(end - mended));
    js_free(ctx, mended);
    return text;
}

JSValue ph_js_new_latin1(JSContext *ctx, const void *bytes, size_t size)
{
    if (ph_ascii_span(bytes, size) == size)
        return JS_NewStringLen(ctx, bytes, size);
    char *utf8 = js_malloc(ctx, 2 * size), *end = utf8;
    if (!utf8)
        return JS_EXCEPTION;
    for (const uint8_t *at = bytes; size--; at++) {
        if (*at >= 0x80)
            *end++ = (char)(0xc0 | *at >> 6);
        *end++ = (char)(*at >= 0x80 ? *at & 0xbf : *at);
    }
    JSValue text = JS_NewStringLen(ctx, utf8, (size_t)(end - utf8));
    js_free(ctx, utf8);
    return text;
}
