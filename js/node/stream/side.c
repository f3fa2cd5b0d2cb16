/* native:stream_side, as native.d.ts describes it: the object and its fields. */
#include "js/node/stream/side.h"

static JSClassID side_class;

struct ph_side *ph_side_of(JSContext *ctx, JSValueConst self)
{
    return JS_GetOpaque2(ctx, self, side_class);
}

JSValue ph_side_invoke(const struct ph_side *side, JSValueConst object, const char *name, int argc,
                       JSValueConst *argv)
{
    JSAtom atom = JS_NewAtom(side->ctx, name);
    JSValue result = JS_Invoke(side->ctx, object, atom, argc, argv);
    JS_FreeAtom(side->ctx, atom);
    return result;
}

bool ph_side_emit(const struct ph_side *side, const char *event)
{
    JSValue name = JS_NewAtomString(side->ctx, event);
    bool emitted = !JS_IsException(name) &&
                   done(side, JS_Invoke(side->ctx, side->stream, side->names[NAME_EMIT], 1, &name));
    JS_FreeValue(side->ctx, name);
    return emitted;
}

double ph_side_size_of(const struct ph_side *side, JSValueConst chunk)
{
    if (is(side, OBJECT_MODE))
        return 1;
    uint32_t size;
    JSValue length = JS_GetProperty(side->ctx, chunk, side->names[NAME_LENGTH]);
    bool known = !JS_IsException(length) && JS_ToUint32(side->ctx, &size, length) == 0;
    JS_FreeValue(side->ctx, length);
    return known ? (double)size : -1;
}

static void mark(JSRuntime *rt, JSValueConst self, JS_MarkFunc *visit)
{
    const struct ph_side *side = JS_GetOpaque(self, side_class);
    if (!side)
        return;
    JS_MarkValue(rt, side->stream, visit);
    for (int i = 0; i < FIELD_COUNT; i++)
        JS_MarkValue(rt, side->fields[i], visit);
    for (size_t i = 0; i < side->count; i++)
        JS_MarkValue(rt, side->queue[(side->first + i) % side->room].chunk, visit);
}

static void finalize(JSRuntime *rt, JSValue self)
{
    struct ph_side *side = JS_GetOpaque(self, side_class);
    if (!side)
        return;
    JS_FreeValueRT(rt, side->stream);
    for (int i = 0; i < FIELD_COUNT; i++)
        JS_FreeValueRT(rt, side->fields[i]);
    for (size_t i = 0; i < side->count; i++)
        JS_FreeValueRT(rt, side->queue[(side->first + i) % side->room].chunk);
    for (int i = 0; i < NAME_COUNT; i++)
        JS_FreeAtomRT(rt, side->names[i]);
    js_free_rt(rt, side->queue);
    js_free_rt(rt, side);
}

static JSValue construct(JSContext *ctx, JSValueConst maker, int argc, JSValueConst *argv)
{
    (void)argc;
    static const char *const names[] = {"emit", "data", "read", "_read", "_write", "length"};
    JSValue prototype = JS_GetPropertyStr(ctx, maker, "prototype");
    JSValue self =
        JS_IsException(prototype) ? prototype : JS_NewObjectProtoClass(ctx, prototype, side_class);
    JS_FreeValue(ctx, prototype);
    struct ph_side *side = JS_IsException(self) ? NULL : js_mallocz(ctx, sizeof(*side));
    if (!side) {
        JS_FreeValue(ctx, self);
        return JS_EXCEPTION;
    }
    *side = (struct ph_side){.ctx = ctx, .self = self, .stream = JS_DupValue(ctx, argv[0])};
    for (int i = 0; i < FIELD_COUNT; i++)
        side->fields[i] = i < ERRORED ? JS_NewInt32(ctx, 0)
                          : i < SYNC  ? JS_NULL
                                      : JS_NewBool(ctx, i < OBJECT_MODE);
    for (int i = 0; i < NAME_COUNT; i++)
        side->names[i] = JS_NewAtom(ctx, names[i]);
    JS_SetOpaque(self, side);
    return self;
}

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    const struct ph_side *side = JS_GetOpaque(self, side_class);
    return side ? JS_DupValue(ctx, side->fields[field]) : JS_UNDEFINED;
}

static JSValue set_field(JSContext *ctx, JSValueConst self, JSValueConst value, int field)
{
    struct ph_side *side = ph_side_of(ctx, self);
    if (!side)
        return JS_EXCEPTION;
    put(side, field, JS_DupValue(ctx, value));
    return JS_UNDEFINED;
}

#define FIELD(name, field) JS_CGETSET_MAGIC_DEF(name, get_field, set_field, field)

static const JSCFunctionListEntry fields[] = {
    FIELD("length", LENGTH),
    FIELD("highWaterMark", HIGH_WATER_MARK),
    FIELD("corked", CORKED),
    FIELD("writelen", WRITE_SIZE),
    FIELD("pendingcb", PENDING_CALLBACKS),
    FIELD("bufferedRequestCount", BACKLOG_LENGTH),
    FIELD("errored", ERRORED),
    FIELD("flowing", FLOWING),
    FIELD("decoder", DECODER),
    FIELD("awaitDrainWriters", AWAITED_WRITERS),
    FIELD("writecb", WRITE_CALLBACK),
    FIELD("onwrite", ON_WRITE),
    FIELD("sync", SYNC),
    FIELD("constructed", CONSTRUCTED),
    FIELD("objectMode", OBJECT_MODE),
    FIELD("destroyed", DESTROYED),
    FIELD("closeEmitted", CLOSE_EMITTED),
    FIELD("errorEmitted", ERROR_EMITTED),
    FIELD("ended", ENDED),
    FIELD("endEmitted", END_EMITTED),
    FIELD("endUnannounced", END_UNANNOUNCED),
    FIELD("reading", READING),
    FIELD("readingMore", READING_MORE),
    FIELD("needReadable", NEED_READABLE),
    FIELD("emittedReadable", EMITTED_READABLE),
    FIELD("dataListening", DATA_LISTENING),
    FIELD("dataEmitted", DATA_EMITTED),
    FIELD("writing", WRITING),
    FIELD("needDrain", NEED_DRAIN),
    FIELD("ending", ENDING),
    FIELD("reportDue", REPORT_DUE),
};

PH_JS_NATIVE(stream_side)
{
    static const JSClassDef definition = {"StreamSide", .finalizer = finalize, .gc_mark = mark};
    if (ph_js_class(ctx, &side_class, &definition, fields, PH_COUNT(fields)) < 0)
        return JS_EXCEPTION;
    JSValue class = JS_NewCFunction2(ctx, construct, "StreamSide", 1, JS_CFUNC_constructor, 0);
    if (JS_IsException(class))
        return class;
    JSValue prototype = JS_GetClassProto(ctx, side_class);
    ph_side_add_reading(ctx, prototype);
    ph_side_add_writing(ctx, prototype);
    JS_SetConstructor(ctx, class, prototype);
    JS_FreeValue(ctx, prototype);
    return class;
}
