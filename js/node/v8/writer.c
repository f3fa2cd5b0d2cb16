/* native:v8_writer, as wire.d.ts describes it. */
#include <endian.h>
#include <math.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/number_map.h"
#include "js/node/v8/wire.h"

struct writer {
    struct ph_buffer out;
    struct ph_number_map numbers; /* of the objects, which `objects` keeps alive */
};

struct call {
    JSContext *ctx;
    JSValueConst self, objects;
    struct writer *writer;
    struct ph_buffer *out;
    JSClassID plain_class;
};

static JSClassID class_id;

static void put_byte(struct ph_buffer *out, unsigned byte)
{
    ph_buffer_add(out, &(uint8_t){(uint8_t)byte}, 1);
}

static void put_varint(struct ph_buffer *out, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        put_byte(out, (unsigned)number | 0x80);
    put_byte(out, (unsigned)number);
}

static void put_tagged(struct ph_buffer *out, enum ph_wire_tag tag, uint64_t number)
{
    put_byte(out, tag);
    put_varint(out, number);
}

static void put_double(struct ph_buffer *out, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof(bits));
    ph_buffer_add(out, &(uint64_t){htole64(bits)}, sizeof(bits));
}

static void put_number(struct ph_buffer *out, double number)
{
    if (number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number &&
        (number != 0 || !signbit(number))) {
        put_tagged(out, PH_WIRE_INT32, (uint64_t)(number < 0 ? -2 * number - 1 : 2 * number));
    } else {
        put_byte(out, PH_WIRE_DOUBLE);
        put_double(out, number);
    }
}

static bool put_string(struct call *call, JSValueConst string)
{
    struct ph_buffer *out = call->out;
    size_t length, start = out->size;
    const uint16_t *units = JS_ToCStringLenUTF16(call->ctx, &length, string);
    if (!units)
        return false;
    unsigned bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= units[i];
    size_t width = bits > 0xff ? 2 : 1;
    put_tagged(out, width == 2 ? PH_WIRE_UTF16 : PH_WIRE_LATIN1, width * length);
    /* Two-byte characters begin at an even offset. */
    if (out->size % width) {
        ph_buffer_truncate(out, start);
        put_byte(out, PH_WIRE_PADDING);
        put_tagged(out, PH_WIRE_UTF16, width * length);
    }
    char *bytes = ph_buffer_extend(out, width * length);
    for (size_t i = 0; bytes && i < length; i++) {
        bytes[width * i] = (char)units[i];
        if (width == 2)
            bytes[2 * i + 1] = (char)(units[i] >> 8);
    }
    JS_FreeCStringUTF16(call->ctx, units);
    return true;
}

static bool put_value(struct call *call, JSValueConst value, int depth);

/* An array index is written as a number. */
static bool put_key(struct call *call, JSAtom key)
{
    JSContext *ctx = call->ctx;
    JSValue name = JS_AtomToString(ctx, key);
    const char *text = JS_IsException(name) ? NULL : JS_ToCString(ctx, name);
    unsigned long long index =
        text && *text >= '0' && *text <= '9' ? strtoull(text, NULL, 10) : UINT32_MAX;
    JSAtom same = index < UINT32_MAX ? JS_NewAtomUInt32(ctx, (uint32_t)index) : JS_ATOM_NULL;
    if (same == key)
        put_number(call->out, (double)index);
    bool done = text && (same == key || put_string(call, name));
    JS_FreeAtom(ctx, same);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, name);
    return done;
}

static bool put_member(struct call *call, JSValueConst object, JSAtom key, int depth)
{
    JSValue value = JS_GetProperty(call->ctx, object, key);
    bool done = !JS_IsException(value) && put_value(call, value, depth + 1);
    JS_FreeValue(call->ctx, value);
    return done;
}

static bool put_properties(struct call *call, JSValueConst object, int depth)
{
    JSContext *ctx = call->ctx;
    JSPropertyEnum *keys;
    uint32_t count, at = 0, written = 0;
    int64_t length = 0;
    bool is_array = JS_IsArray(object), done = true;
    if ((is_array && JS_GetLength(ctx, object, &length) < 0) ||
        JS_GetOwnPropertyNames(ctx, &keys, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) <
            0)
        return false;
    JSAtom last =
        length && length <= count ? JS_NewAtomUInt32(ctx, (uint32_t)length - 1) : JS_ATOM_NULL;
    bool dense = !length || (last && keys[length - 1].atom == last);
    JS_FreeAtom(ctx, last);

    if (is_array)
        put_tagged(call->out, dense ? PH_WIRE_DENSE : PH_WIRE_SPARSE, (uint64_t)length);
    else
        put_byte(call->out, PH_WIRE_OBJECT);
    for (; done && dense && at < length; at++)
        done = put_member(call, object, keys[at].atom, depth);
    for (; done && at < count; at++) {
        /* A getter may have deleted it. */
        if (JS_GetOwnProperty(ctx, NULL, object, keys[at].atom) <= 0)
            continue;
        done = put_key(call, keys[at].atom) && put_member(call, object, keys[at].atom, depth);
        written++;
    }
    put_tagged(call->out,
               !is_array ? PH_WIRE_OBJECT_END
               : dense   ? PH_WIRE_DENSE_END
                         : PH_WIRE_SPARSE_END,
               written);
    if (is_array)
        put_varint(call->out, (uint64_t)length);
    JS_FreePropertyEnum(ctx, keys, count);
    return done;
}

static bool put_through(struct call *call, const char *method, JSValueConst value)
{
    JSValue result = ph_wire_call(call->ctx, call->self, method, value);
    JS_FreeValue(call->ctx, result);
    return !JS_IsException(result);
}

static bool put_object(struct call *call, JSValueConst object, int depth)
{
    if (depth == PH_WIRE_MAX_DEPTH)
        return put_through(call, "value", object);
    uint32_t next = (uint32_t)call->writer->numbers.count;
    const struct ph_number_entry *entry =
        ph_number_map_add(&call->writer->numbers, (uintptr_t)JS_VALUE_GET_PTR(object), next);
    if (!entry) {
        JS_ThrowOutOfMemory(call->ctx);
        return false;
    }
    if (entry->number != next) {
        put_tagged(call->out, PH_WIRE_REFERENCE, entry->number);
        return true;
    }
    if (JS_DefinePropertyValueUint32(call->ctx, call->objects, next, JS_DupValue(call->ctx, object),
                                     JS_PROP_C_W_E) < 0)
        return false;
    return JS_IsArray(object) || JS_GetClassID(object) == call->plain_class
               ? put_properties(call, object, depth)
               : put_through(call, "other", object);
}

static bool put_value(struct call *call, JSValueConst value, int depth)
{
    double number;
    if (JS_IsString(value))
        return put_string(call, value);
    if (JS_IsObject(value))
        return put_object(call, value, depth);
    if (JS_IsNumber(value) && JS_ToFloat64(call->ctx, &number, value) == 0)
        put_number(call->out, number);
    else if (JS_IsBool(value))
        put_byte(call->out, JS_ToBool(call->ctx, value) ? PH_WIRE_TRUE : PH_WIRE_FALSE);
    else if (JS_IsNull(value) || JS_IsUndefined(value))
        put_byte(call->out, JS_IsNull(value) ? PH_WIRE_NULL : PH_WIRE_UNDEFINED);
    else
        return put_through(call, "other", value);
    return true;
}

static bool start(JSContext *ctx, JSValueConst self, struct writer *writer, JSValueConst value)
{
    JSValue objects = JS_GetPropertyStr(ctx, self, "objects"), plain = JS_NewObject(ctx);
    struct call call = {ctx, self, objects, writer, &writer->out, JS_GetClassID(plain)};
    bool done = !JS_IsException(objects) && !JS_IsException(plain) && put_value(&call, value, 0);
    JS_FreeValue(ctx, plain);
    JS_FreeValue(ctx, objects);
    return done;
}

enum method { VALUE, RAW, TAKE, BYTE, VARINT, DOUBLE };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct writer *writer = JS_GetOpaque2(ctx, self, class_id);
    double number = 0;
    size_t size = 0;
    const uint8_t *bytes = NULL;
    if (!writer || (method == VALUE && !start(ctx, self, writer, argv[0])) ||
        (method == RAW && !(bytes = ph_js_bytes(ctx, argv[0], &size))) ||
        (method >= BYTE && JS_ToFloat64(ctx, &number, argv[0]) < 0))
        return JS_EXCEPTION;
    struct ph_buffer *out = &writer->out;
    uint64_t integer = number >= 0 && number <= 0x1p53 ? (uint64_t)number : 0;
    if (method == RAW)
        ph_buffer_add(out, bytes, size);
    else if (method == BYTE)
        put_byte(out, (unsigned)integer);
    else if (method == VARINT)
        put_varint(out, integer);
    else if (method == DOUBLE)
        put_double(out, number);
    if (out->failed)
        return JS_ThrowOutOfMemory(ctx);
    return method == TAKE ? JS_NewArrayBufferCopy(ctx, (uint8_t *)out->bytes, out->size)
                          : JS_DupValue(ctx, self);
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    struct writer *writer = JS_GetOpaque(object, class_id);
    ph_buffer_free(&writer->out);
    ph_number_map_free(&writer->numbers);
    js_free_rt(rt, writer);
}

static JSValue open_writer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct writer *writer = js_mallocz(ctx, sizeof(*writer));
    JSValue object = writer ? JS_NewObjectClass(ctx, (int)class_id) : JS_EXCEPTION;
    if (JS_IsException(object)) {
        js_free(ctx, writer);
        return object;
    }
    writer->out.max_size = INT32_MAX;
    JS_SetOpaque(object, writer);
    return object;
}

PH_JS_NATIVE(v8_writer)
{
    static const JSClassDef definition = {.class_name = "WireWriter", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("value", 1, call_method, VALUE),
        JS_CFUNC_MAGIC_DEF("raw", 1, call_method, RAW),
        JS_CFUNC_MAGIC_DEF("take", 0, call_method, TAKE),
        JS_CFUNC_MAGIC_DEF("byte", 1, call_method, BYTE),
        JS_CFUNC_MAGIC_DEF("varint", 1, call_method, VARINT),
        JS_CFUNC_MAGIC_DEF("double", 1, call_method, DOUBLE),
    };
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("open", 0, open_writer)};
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
