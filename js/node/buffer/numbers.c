/* native:buffer_numbers: Buffer's readUInt8, writeDoubleBE and the rest. */
#include <math.h>

#include "js/host/host.h"

/* An integer eight bytes wide is a BigInt. */
enum { WIDTH = 15, SIGNED = 16, FLOAT = 32, HIGH_FIRST = 64 };
enum { MAX_NUMBER_WIDTH = 6 };

union bits {
    uint64_t whole;
    double wide;
    uint32_t half;
    float narrow;
};

/* Throws what a function of errors.js makes of a bad argument. */
static JSValue throw_error(JSContext *ctx, const char *what, JSValueConst value, int64_t a,
                           int64_t b)
{
    JSValue error =
        ph_js_call_builtin(ctx, "node/buffer/errors.js", what, 3,
                           (JSValueConst[]){value, JS_NewInt64(ctx, a), JS_NewInt64(ctx, b)});
    return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

/* A whole number from 0 to `max`, or -1. */
static int64_t whole_number(JSValueConst value, int64_t max)
{
    int tag = JS_VALUE_GET_TAG(value);
    double number = tag == JS_TAG_INT        ? JS_VALUE_GET_INT(value)
                    : JS_TAG_IS_FLOAT64(tag) ? JS_VALUE_GET_FLOAT64(value)
                                             : -1;
    return number >= 0 && number <= (double)max && number == (double)(int64_t)number
               ? (int64_t)number
               : -1;
}

/* Returns 0 if it threw. */
static int width_of(JSContext *ctx, int format, JSValueConst given)
{
    int width = format & WIDTH ? format & WIDTH : (int)whole_number(given, MAX_NUMBER_WIDTH);
    if (width > 0)
        return width;
    throw_error(ctx, "badWidth", given, 0, 0);
    return 0;
}

/* The offset that an argument names, with the bytes of `self`. Returns -1 if it threw. */
static int64_t locate(JSContext *ctx, JSValueConst self, JSValueConst given, int format, int width,
                      uint8_t **bytes)
{
    size_t size;
    if (!(*bytes = ph_js_bytes(ctx, self, &size)))
        return -1;
    if (JS_IsUndefined(given) && format & WIDTH)
        given = JS_NewInt32(ctx, 0);
    int64_t last = (int64_t)size - width, offset = whole_number(given, last);
    if (offset < 0)
        throw_error(ctx, "badOffset", given, last, 0);
    return offset;
}

static JSValue read_number(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int format)
{
    (void)argc;
    uint8_t *bytes;
    int width = width_of(ctx, format, argv[1]);
    int64_t offset = width ? locate(ctx, self, argv[0], format, width, &bytes) : -1;
    if (offset < 0)
        return JS_EXCEPTION;

    uint64_t bits = 0;
    for (int i = 0; i < width; i++)
        bits = bits << 8 | bytes[offset + (format & HIGH_FIRST ? i : width - 1 - i)];
    if (format & FLOAT)
        return JS_NewFloat64(ctx, width == 8 ? (union bits){.whole = bits}.wide
                                             : (union bits){.half = (uint32_t)bits}.narrow);
    if (width == 8)
        return format & SIGNED ? JS_NewBigInt64(ctx, (int64_t)bits) : JS_NewBigUint64(ctx, bits);
    uint64_t sign = format & SIGNED ? 1ULL << (8 * width - 1) : 0;
    return JS_NewInt64(ctx, (int64_t)((bits ^ sign) - sign));
}

static bool bigint_bits(JSContext *ctx, JSValueConst value, bool sign, uint64_t *bits)
{
    int64_t low;
    if (JS_ToBigInt64(ctx, &low, value) < 0)
        return false;
    *bits = (uint64_t)low;
    JSValue kept = sign ? JS_NewBigInt64(ctx, low) : JS_NewBigUint64(ctx, *bits);
    bool fits = JS_IsStrictEqual(ctx, kept, value);
    JS_FreeValue(ctx, kept);
    if (!fits)
        throw_error(ctx, "badValue", value, 8, sign);
    return fits;
}

/* Returns false if it threw. */
static bool bits_of(JSContext *ctx, JSValueConst value, int format, int width, uint64_t *bits)
{
    bool sign = format & SIGNED;
    if (width == 8 && !(format & FLOAT))
        return bigint_bits(ctx, value, sign, bits);
    double number;
    if (JS_ToFloat64(ctx, &number, value) < 0)
        return false;
    if (format & FLOAT) {
        *bits = width == 8 ? (union bits){.wide = number}.whole
                           : (union bits){.narrow = (float)number}.half;
        return true;
    }
    double span = (double)(1ULL << (8 * width - sign));
    if (number > span - 1 || number < (sign ? -span : 0)) {
        throw_error(ctx, "badValue", JS_NewFloat64(ctx, number), width, sign);
        return false;
    }
    *bits = isnan(number) ? 0 : (uint64_t)(int64_t)number;
    return true;
}

static JSValue write_number(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                            int format)
{
    (void)argc;
    uint8_t *bytes;
    uint64_t bits;
    int width = width_of(ctx, format, argv[2]);
    if (!width || !bits_of(ctx, argv[0], format, width, &bits))
        return JS_EXCEPTION;
    int64_t offset = locate(ctx, self, argv[1], format, width, &bytes);
    if (offset < 0)
        return JS_EXCEPTION;
    for (int i = 0; i < width; i++, bits >>= 8)
        bytes[offset + (format & HIGH_FIRST ? width - 1 - i : i)] = (uint8_t)bits;
    return JS_NewInt64(ctx, offset + width);
}

static JSValue new_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int writes)
{
    (void)self, (void)argc;
    int32_t format;
    const char *name = JS_ToInt32(ctx, &format, argv[1]) < 0 ? NULL : JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    JSValue method = JS_NewCFunctionMagic(ctx, writes ? write_number : read_number, name,
                                          2 + writes, JS_CFUNC_generic_magic, format);
    JS_FreeCString(ctx, name);
    return method;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("reader", 2, new_method, false),
    JS_CFUNC_MAGIC_DEF("writer", 2, new_method, true),
    JS_PROP_INT32_DEF("SIGNED", SIGNED, 0),
    JS_PROP_INT32_DEF("FLOAT", FLOAT, 0),
    JS_PROP_INT32_DEF("HIGH_FIRST", HIGH_FIRST, 0),
};

PH_JS_NATIVE(buffer_numbers)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
