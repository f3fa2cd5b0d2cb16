/* native:v8_reader, as wire.d.ts describes it. The bytes come from outside, and are not trusted. */
#include <endian.h>

#include "js/host/text.h"
#include "js/node/v8/wire.h"

struct reader {
    size_t at, size;
    bool damaged; /* reads give zeros from then on */
    uint8_t bytes[];
};

struct call {
    JSContext *ctx;
    JSValueConst self, objects;
    struct reader *reader;
};

static JSClassID class_id;

static JSValue refuse(JSContext *ctx)
{
    return JS_ThrowPlainError(ctx, "Unable to deserialize cloned data.");
}

static const uint8_t *take(struct reader *reader, uint64_t size)
{
    if ((reader->damaged |= size > reader->size - reader->at))
        return NULL;
    reader->at += (size_t)size;
    return reader->bytes + reader->at - size;
}

static unsigned take_byte(struct reader *reader)
{
    const uint8_t *byte = take(reader, 1);
    return byte ? *byte : 0;
}

static uint64_t take_varint(struct reader *reader)
{
    uint64_t number = 0;
    for (int shift = 0; shift <= 49; shift += 7) {
        unsigned byte = take_byte(reader);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    reader->damaged = true;
    return 0;
}

static double take_double(struct reader *reader)
{
    uint64_t bits = 0;
    double number;
    const uint8_t *bytes = take(reader, sizeof(bits));
    if (bytes)
        memcpy(&bits, bytes, sizeof(bits));
    memcpy(&number, &(uint64_t){le64toh(bits)}, sizeof(number));
    return number;
}

/* Passes over any padding, and then over the tag if it comes next. */
static bool skip(struct reader *reader, int tag)
{
    while (reader->at < reader->size && reader->bytes[reader->at] == PH_WIRE_PADDING)
        reader->at++;
    return reader->at < reader->size && reader->bytes[reader->at] == tag && take(reader, 1);
}

static JSValue take_string(struct call *call, enum ph_wire_tag tag)
{
    size_t size = (size_t)take_varint(call->reader), width = tag == PH_WIRE_UTF16 ? 2 : 1;
    const uint8_t *bytes = take(call->reader, size);
    if (!bytes || size % width)
        return refuse(call->ctx);
    if (tag == PH_WIRE_LATIN1)
        return ph_js_new_latin1(call->ctx, bytes, size);
    if (tag == PH_WIRE_UTF8 || !size)
        return JS_NewStringLen(call->ctx, (const char *)bytes, size);
    uint16_t *units = js_malloc(call->ctx, size / width * sizeof(*units));
    if (!units)
        return JS_EXCEPTION;
    for (size_t i = 0; i < size / width; i++)
        units[i] = (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    JSValue string = JS_NewStringUTF16(call->ctx, units, size / width);
    js_free(call->ctx, units);
    return string;
}

static JSValue take_value(struct call *call, int depth);

/* Returns false if it threw. */
static bool take_member(struct call *call, JSValueConst object, JSValue key, int depth)
{
    JSContext *ctx = call->ctx;
    if (!JS_IsString(key) && !JS_IsNumber(key) && !JS_IsException(key)) {
        JS_FreeValue(ctx, key);
        key = refuse(ctx);
    }
    JSAtom atom = JS_IsException(key) ? JS_ATOM_NULL : JS_ValueToAtom(ctx, key);
    JSValue value = atom ? take_value(call, depth + 1) : JS_EXCEPTION;
    int defined = JS_IsException(value)
                      ? -1
                      : JS_DefinePropertyValue(ctx, object, atom, value, JS_PROP_C_W_E);
    if (defined == 0)
        refuse(ctx);
    JS_FreeAtom(ctx, atom);
    JS_FreeValue(ctx, key);
    return defined > 0;
}

static JSValue take_object(struct call *call, enum ph_wire_tag tag, int depth)
{
    JSContext *ctx = call->ctx;
    struct reader *reader = call->reader;
    bool is_array = tag != PH_WIRE_OBJECT, dense = tag == PH_WIRE_DENSE;
    uint64_t length = is_array ? take_varint(reader) : 0, count = 0;
    if (length > (dense ? reader->size : UINT32_MAX))
        return refuse(ctx);
    int64_t number;
    JSValue object = is_array ? JS_NewArray(ctx) : JS_NewObject(ctx);
    bool done = !JS_IsException(object) && JS_GetLength(ctx, call->objects, &number) == 0 &&
                JS_DefinePropertyValueUint32(ctx, call->objects, (uint32_t)number,
                                             JS_DupValue(ctx, object), JS_PROP_C_W_E) >= 0;
    for (uint32_t i = 0; done && dense && i < length; i++)
        done = skip(reader, PH_WIRE_HOLE) || take_member(call, object, JS_NewUint32(ctx, i), depth);
    done = done && (!is_array || JS_SetLength(ctx, object, (int64_t)length) >= 0);
    int end = !is_array ? PH_WIRE_OBJECT_END : dense ? PH_WIRE_DENSE_END : PH_WIRE_SPARSE_END;
    for (; done && !skip(reader, end); count++)
        done = take_member(call, object, take_value(call, depth + 1), depth);
    if (done && take_varint(reader) == count && (!is_array || take_varint(reader) == length))
        return object;
    JS_FreeValue(ctx, object);
    return done ? refuse(ctx) : JS_EXCEPTION;
}

static JSValue take_value(struct call *call, int depth)
{
    JSContext *ctx = call->ctx;
    struct reader *reader = call->reader;
    if (depth == PH_WIRE_MAX_DEPTH)
        return ph_wire_call(ctx, call->self, "value", JS_UNDEFINED);
    skip(reader, -1);
    unsigned tag = take_byte(reader);
    if (reader->damaged)
        return refuse(ctx);
    switch (tag) {
    case PH_WIRE_UNDEFINED:
        return JS_UNDEFINED;
    case PH_WIRE_NULL:
        return JS_NULL;
    case PH_WIRE_TRUE:
    case PH_WIRE_FALSE:
        return JS_NewBool(ctx, tag == PH_WIRE_TRUE);
    case PH_WIRE_INT32: {
        uint32_t zigzag = (uint32_t)take_varint(reader);
        return JS_NewInt32(ctx, (int32_t)(zigzag >> 1 ^ -(zigzag & 1)));
    }
    case PH_WIRE_UINT32:
        return JS_NewUint32(ctx, (uint32_t)take_varint(reader));
    case PH_WIRE_DOUBLE:
        return JS_NewFloat64(ctx, take_double(reader));
    case PH_WIRE_UTF8:
    case PH_WIRE_LATIN1:
    case PH_WIRE_UTF16:
        return take_string(call, tag);
    case PH_WIRE_OBJECT:
    case PH_WIRE_DENSE:
    case PH_WIRE_SPARSE:
        return take_object(call, tag, depth);
    case PH_WIRE_REFERENCE: {
        JSValue known = JS_GetPropertyInt64(ctx, call->objects, (int64_t)take_varint(reader));
        return JS_IsUndefined(known) ? refuse(ctx) : known;
    }
    default:
        return ph_wire_call(ctx, call->self, "other", JS_NewUint32(ctx, tag));
    }
}

enum method { VALUE, BYTE, VARINT, DOUBLE, RAW, SKIP };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct reader *reader = JS_GetOpaque2(ctx, self, class_id);
    int64_t number = 0;
    if (!reader || (method >= RAW && JS_ToInt64(ctx, &number, argv[0]) < 0))
        return JS_EXCEPTION;
    JSValue result;
    if (method == VALUE) {
        JSValue objects = JS_GetPropertyStr(ctx, self, "objects");
        result = JS_IsException(objects)
                     ? objects
                     : take_value(&(struct call){ctx, self, objects, reader}, 0);
        JS_FreeValue(ctx, objects);
    } else if (method == RAW) {
        const uint8_t *bytes = take(reader, (uint64_t)number);
        result = bytes ? JS_NewArrayBufferCopy(ctx, bytes, (size_t)number) : JS_UNDEFINED;
    } else if (method == SKIP) {
        result = JS_NewBool(ctx, skip(reader, (int)number));
    } else {
        result = JS_NewNumber(ctx, method == BYTE     ? take_byte(reader)
                                   : method == VARINT ? (double)take_varint(reader)
                                                      : take_double(reader));
    }
    if (!reader->damaged || JS_IsException(result))
        return result;
    JS_FreeValue(ctx, result);
    return refuse(ctx);
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    js_free_rt(rt, JS_GetOpaque(object, class_id));
}

/* The bytes are copied, since a script can detach its buffer meanwhile. */
static JSValue open_reader(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    struct reader *reader = bytes ? js_malloc(ctx, sizeof(*reader) + size) : NULL;
    if (!reader)
        return JS_EXCEPTION;
    *reader = (struct reader){.size = size};
    memcpy(reader->bytes, bytes, size);
    JSValue object = JS_NewObjectClass(ctx, (int)class_id);
    if (JS_IsException(object))
        js_free(ctx, reader);
    else
        JS_SetOpaque(object, reader);
    return object;
}

PH_JS_NATIVE(v8_reader)
{
    static const JSClassDef definition = {.class_name = "WireReader", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("value", 0, call_method, VALUE),
        JS_CFUNC_MAGIC_DEF("byte", 0, call_method, BYTE),
        JS_CFUNC_MAGIC_DEF("varint", 0, call_method, VARINT),
        JS_CFUNC_MAGIC_DEF("double", 0, call_method, DOUBLE),
        JS_CFUNC_MAGIC_DEF("raw", 1, call_method, RAW),
        JS_CFUNC_MAGIC_DEF("skip", 1, call_method, SKIP),
    };
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("open", 1, open_reader)};
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
