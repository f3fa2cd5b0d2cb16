/* native:codec, as native.d.ts describes it. */
#include <string.h>

#include "base/digits.h"
#include "js/host/text.h"

/* In the order of ENCODINGS in codec.js. */
enum encoding { UTF8, UTF16, LATIN1, ASCII, HEX, BASE64, BASE64URL };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* ---- Text to bytes ---- */

/* A string as the engine gives it out: UTF-8, or for other encodings each code unit by itself. */
struct text {
    const uint8_t *start, *at, *end;
};

static bool text_open(JSContext *ctx, struct text *text, JSValueConst string, int encoding)
{
    size_t size;
    text->start = text->at =
        (const uint8_t *)JS_ToCStringLen2(ctx, &size, string, encoding != UTF8);
    text->end = text->start ? text->start + size : NULL;
    return text->start != NULL;
}

static inline unsigned next_unit(struct text *text)
{
    unsigned unit = *text->at++;
    if (unit < 0x80)
        return unit;
    if (unit < 0xe0)
        return (unit & 0x1f) << 6 | (*text->at++ & 0x3f);
    unit = (unit & 0x0f) << 12 | (text->at[0] & 0x3f) << 6 | (text->at[1] & 0x3f);
    text->at += 2;
    return unit;
}

static size_t write_utf8(struct text text, uint8_t *out, size_t room)
{
    size_t size = least((size_t)(text.end - text.at), room);
    while (size && (text.at[size] & 0xc0) == 0x80)
        size--;
    memcpy(out, text.at, size);
    ph_utf8_mend_surrogates(out, size);
    return size;
}

static size_t write_utf16(struct text text, uint8_t *out, size_t room)
{
    size_t size = 0;
    while (text.at < text.end && size + 2 <= room) {
        unsigned unit = next_unit(&text);
        out[size++] = (uint8_t)unit;
        out[size++] = (uint8_t)(unit >> 8);
    }
    return size;
}

static size_t write_latin1(struct text text, uint8_t *out, size_t room)
{
    size_t size = ph_ascii_span(text.at, least((size_t)(text.end - text.at), room));
    memcpy(out, text.at, size);
    for (text.at += size; text.at < text.end && size < room;)
        out[size++] = (uint8_t)next_unit(&text);
    return size;
}

/* Stops at the first pair that is not two digits. */
static size_t write_hex(struct text text, uint8_t *out, size_t room)
{
    size_t size = 0;
    while (text.at < text.end && size < room) {
        int high = ph_hex_values[(uint8_t)next_unit(&text)] - 1;
        int low = text.at < text.end ? ph_hex_values[(uint8_t)next_unit(&text)] - 1 : -1;
        if (high < 0 || low < 0)
            break;
        out[size++] = (uint8_t)(high << 4 | low);
    }
    return size;
}

/* Skips what is not a digit, and stops at padding. */
static size_t write_base64(struct text text, uint8_t *out, size_t room)
{
    size_t size = 0;
    for (unsigned held = 0, bits = 0; text.at < text.end && size < room;) {
        while (!bits && text.end - text.at > 4 && room - size > 3) {
            unsigned a = ph_base64_values[text.at[0]] - 1U, b = ph_base64_values[text.at[1]] - 1U;
            unsigned c = ph_base64_values[text.at[2]] - 1U, d = ph_base64_values[text.at[3]] - 1U;
            if ((a | b | c | d) >= 64)
                break;
            unsigned group = a << 18 | b << 12 | c << 6 | d;
            out[size++] = (uint8_t)(group >> 16);
            out[size++] = (uint8_t)(group >> 8);
            out[size++] = (uint8_t)group;
            text.at += 4;
        }
        uint8_t letter = (uint8_t)next_unit(&text);
        if (letter == '=')
            break;
        if (!ph_base64_values[letter])
            continue;
        held = held << 6 | (ph_base64_values[letter] - 1U);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            out[size++] = (uint8_t)(held >> bits);
        }
    }
    return size;
}

static size_t (*const writers[])(struct text text, uint8_t *out, size_t room) = {
    write_utf8, write_utf16, write_latin1, write_latin1, write_hex, write_base64, write_base64,
};

/* ---- Bytes to text ---- */

/* Spells a code unit as the engine reads it, a surrogate too. */
static inline char *put_unit(char *out, unsigned unit)
{
    if (unit >= 0x800) {
        *out++ = (char)(0xe0 | unit >> 12);
        *out++ = (char)(0x80 | (unit >> 6 & 0x3f));
    } else if (unit >= 0x80) {
        *out++ = (char)(0xc0 | unit >> 6);
    }
    *out++ = (char)(unit < 0x80 ? unit : 0x80 | (unit & 0x3f));
    return out;
}

/* Writes at most 2 * size + 4 bytes, and returns their end. */
static char *spell(int encoding, char *out, const uint8_t *bytes, size_t size)
{
    switch (encoding) {
    case UTF16:
        for (size_t i = 0; i + 1 < size; i += 2)
            out = put_unit(out, bytes[i] | bytes[i + 1] << 8);
        return out;
    case HEX:
        return ph_hex_write(out, bytes, size);
    case BASE64:
        return ph_base64_write(out, bytes, size);
    case BASE64URL:
        return ph_base64url_write(out, bytes, size);
    default:
        for (size_t i = 0; i < size; i++)
            *out++ = (char)(bytes[i] & 0x7f);
        return out;
    }
}

static JSValue new_text(JSContext *ctx, int encoding, const uint8_t *bytes, size_t size)
{
    if (encoding == UTF8)
        return ph_js_new_utf8(ctx, bytes, size);
    if (encoding == LATIN1)
        return ph_js_new_latin1(ctx, bytes, size);
    if (encoding == ASCII && ph_ascii_span(bytes, size) == size)
        return JS_NewStringLen(ctx, (const char *)bytes, size);
    char *spelling = js_malloc(ctx, 2 * size + 4);
    if (!spelling)
        return JS_EXCEPTION;
    const char *end = spell(encoding, spelling, bytes, size);
    JSValue text = JS_NewStringLen(ctx, spelling, (size_t)(end - spelling));
    js_free(ctx, spelling);
    return text;
}

/* ---- The binding ---- */

/* Returns -1 if it threw. */
static int encoding_of(JSContext *ctx, JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT && (unsigned)JS_VALUE_GET_INT(value) <= BASE64URL)
        return JS_VALUE_GET_INT(value);
    JS_ThrowRangeError(ctx, "no such encoding");
    return -1;
}

/* The part of argv[0] between the offsets argv[2] and argv[3]. Returns NULL if it threw. */
static uint8_t *part_of(JSContext *ctx, JSValueConst *argv, size_t *size)
{
    uint64_t start, end = UINT64_MAX;
    if (JS_ToIndex(ctx, &start, argv[2]) < 0 ||
        (!JS_IsUndefined(argv[3]) && JS_ToIndex(ctx, &end, argv[3]) < 0))
        return NULL;
    uint8_t *bytes = ph_js_bytes(ctx, argv[0], size);
    if (!bytes)
        return NULL;
    end = end < *size ? end : *size;
    start = start < end ? start : end;
    *size = end - start;
    return bytes + start;
}

static JSValue encode(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct text text;
    int encoding = encoding_of(ctx, argv[1]);
    if (encoding < 0 || !text_open(ctx, &text, argv[0], encoding))
        return JS_EXCEPTION;
    size_t room = (size_t)(text.end - text.start) * (encoding == UTF16 ? 2 : 1);
    uint8_t *bytes = js_malloc(ctx, room + 1);
    size_t size = bytes ? writers[encoding](text, bytes, room) : 0;
    JS_FreeCString(ctx, (const char *)text.start);
    if (!bytes)
        return JS_EXCEPTION;

    uint8_t *snug = size < room ? js_realloc_rt(JS_GetRuntime(ctx), bytes, size + 1) : NULL;
    return ph_js_buffer_over(ctx, snug ? snug : bytes, size);
}

static JSValue write_into(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct text text;
    size_t room;
    int encoding = encoding_of(ctx, argv[1]);
    if (encoding < 0 || !text_open(ctx, &text, argv[4], encoding))
        return JS_EXCEPTION;
    uint8_t *out = part_of(ctx, argv, &room);
    JSValue size = out ? JS_NewInt64(ctx, writers[encoding](text, out, room)) : JS_EXCEPTION;
    JS_FreeCString(ctx, (const char *)text.start);
    return size;
}

static JSValue decode(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    int encoding = encoding_of(ctx, argv[1]);
    const uint8_t *bytes = encoding < 0 ? NULL : part_of(ctx, argv, &size);
    return bytes ? new_text(ctx, encoding, bytes, size) : JS_EXCEPTION;
}

static JSValue utf8_length(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    JS_FreeCString(ctx, text);
    return JS_NewInt64(ctx, size);
}

enum { IS_ASCII, IS_UTF8, UNFINISHED };

static JSValue examine(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int asked)
{
    (void)self, (void)argc;
    size_t size;
    const uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    if (asked == UNFINISHED)
        return JS_NewInt64(ctx, ph_utf8_unfinished(bytes, size));
    return JS_NewBool(ctx, (asked == IS_UTF8 ? ph_utf8_span : ph_ascii_span)(bytes, size) == size);
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("encode", 2, encode),
    JS_CFUNC_DEF("write", 5, write_into),
    JS_CFUNC_DEF("decode", 4, decode),
    JS_CFUNC_DEF("utf8Length", 1, utf8_length),
    JS_CFUNC_MAGIC_DEF("isAscii", 1, examine, IS_ASCII),
    JS_CFUNC_MAGIC_DEF("isUtf8", 1, examine, IS_UTF8),
    JS_CFUNC_MAGIC_DEF("unfinished", 1, examine, UNFINISHED),
};

PH_JS_NATIVE(codec)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
