/*
 * An error's `stack`, as V8 has it. The frames are taken when the error is made, and written out
 * when `stack` is first read, under the name and message that the error has by then.
 */
#include <stdlib.h>

#include "js/engine/private.h"
#include "js/engine/stack.h"
#include "js/engine/touches.h"

enum { DEFAULT_LIMIT = 10, FIRST_ROOM = 10 };

/* The data of a trace object, which an error holds under a private symbol. */
struct trace {
    JSValue value; /* of `stack`; uninitialized until that is first read or set */
    struct ph_frame *frames;
    uint32_t count, room;
    double limit;
};

/* What one realm's errors share. It is kept as the data of the trace class's prototype. */
struct shared {
    JSValue getter, setter;
    JSAtom trace_key, stack_key, limit_key;
    bool preparing; /* Error.prepareStackTrace() is running */
};

static JSClassID trace_class, shared_class;

static void free_trace(JSRuntime *rt, JSValueConst object)
{
    struct trace *trace = JS_GetOpaque(object, trace_class);
    for (uint32_t i = 0; i < trace->count; i++)
        ph_frame_free(rt, &trace->frames[i]);
    JS_FreeValueRT(rt, trace->value);
    js_free_rt(rt, trace->frames);
    js_free_rt(rt, trace);
}

static void mark_trace(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark)
{
    JS_MarkValue(rt, ((struct trace *)JS_GetOpaque(object, trace_class))->value, mark);
}

static void free_shared(JSRuntime *rt, JSValueConst object)
{
    struct shared *shared = JS_GetOpaque(object, shared_class);
    JS_FreeValuesRT(rt, shared->getter, shared->setter);
    JS_FreeAtomsRT(rt, shared->trace_key, shared->stack_key, shared->limit_key);
    js_free_rt(rt, shared);
}

static void mark_shared(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark)
{
    const struct shared *shared = JS_GetOpaque(object, shared_class);
    JS_MarkValue(rt, shared->getter, mark);
    JS_MarkValue(rt, shared->setter, mark);
}

/* NULL while the realm is being made. */
static struct shared *shared_of(JSContext *ctx)
{
    JSValue holder = JS_GetClassProto(ctx, trace_class);
    struct shared *shared = JS_GetOpaque(holder, shared_class);
    JS_FreeValue(ctx, holder);
    return shared;
}

/* An object of this class with zeroed data. Returns NULL if it threw. */
static void *new_object(JSContext *ctx, JSClassID class, size_t size, JSValue *object)
{
    void *data = js_mallocz(ctx, size);
    *object = data ? JS_NewObjectClass(ctx, class) : JS_EXCEPTION;
    if (JS_IsException(*object)) {
        js_free(ctx, data);
        return NULL;
    }
    JS_SetOpaque(*object, data);
    return data;
}

/* The trace object of `*holder`, or of the nearest of its prototypes, which `*holder` becomes. */
static JSValueConst find_trace(JSContext *ctx, JSValueConst *holder)
{
    const struct shared *shared = shared_of(ctx);
    while (shared && JS_IsObject(*holder) && !JS_IsProxy(*holder)) {
        JSValueConst trace = ph_engine_peek(*holder, shared->trace_key);
        if (JS_IsObject(trace))
            return trace;
        *holder = JS_GetPrototype(ctx, *holder);
        JS_FreeValue(ctx, *holder);
    }
    return JS_UNDEFINED;
}

/* ---- Taking the frames ---- */

/* Short of memory, the trace only has fewer frames. */
static bool add_frame(JSContext *ctx, const struct ph_frame *frame, void *data)
{
    struct trace *trace = data;
    if (trace->count == trace->room) {
        uint32_t room = trace->room ? 2 * trace->room : FIRST_ROOM;
        void *frames = js_realloc_rt(JS_GetRuntime(ctx), trace->frames, room * sizeof(*frame));
        if (!frames)
            return false;
        trace->frames = frames;
        trace->room = room;
    }
    ph_frame_copy(ctx, &trace->frames[trace->count++], frame);
    return trace->count + 1 <= trace->limit;
}

/* `first` is the place of a syntax error, or NULL. Returns -1 if it threw. */
static int attach_trace(JSContext *ctx, const struct shared *shared, JSValueConst target,
                        JSValueConst above, const struct ph_frame *first)
{
    JSValue object;
    struct trace *trace = new_object(ctx, trace_class, sizeof(*trace), &object);
    if (!trace)
        return -1;
    JSValueConst limit = ph_engine_peek(ph_realm_error(ctx), shared->limit_key);
    trace->value = JS_IsNumber(limit) ? JS_UNINITIALIZED : JS_UNDEFINED;
    if (JS_IsNumber(limit))
        JS_ToFloat64(ctx, &trace->limit, limit);
    bool more = first ? add_frame(ctx, first, trace) : trace->limit >= 1;
    if (more && ph_engine_walk_stack(ctx, above, add_frame, trace))
        ph_engine_walk_awaiters(ctx, add_frame, trace);

    int flags = JS_PROP_CONFIGURABLE | JS_PROP_THROW;
    if (JS_DefinePropertyGetSet(ctx, target, shared->stack_key, JS_DupValue(ctx, shared->getter),
                                JS_DupValue(ctx, shared->setter), flags) < 0) {
        JS_FreeValue(ctx, object);
        return -1;
    }
    return JS_DefinePropertyValue(ctx, target, shared->trace_key, object, flags | JS_PROP_WRITABLE);
}

/* For an error that the engine has made. It may be the pending exception, and stays that. */
static void capture(JSContext *ctx, JSValueConst error, JSValueConst above, const char *file,
                    int line, int column)
{
    const struct shared *shared = shared_of(ctx);
    if (!shared)
        return;
    JSValue pending = JS_GetException(ctx);
    struct ph_frame first = {.line = line, .column = column, .index = -1};
    first.file = file ? JS_NewAtom(ctx, file) : JS_ATOM_NULL;
    struct ph_position_mapper *mapper = ph_engine_of(JS_GetRuntime(ctx))->mapper;
    if (file && mapper) {
        struct ph_position place =
            mapper->locate(mapper, first.file, (struct ph_position){line, column});
        first.line = place.line;
        first.column = place.column;
    }
    attach_trace(ctx, shared, error, above, file ? &first : NULL);
    JS_FreeAtom(ctx, first.file);
    JS_Throw(ctx, pending);
}

static JSValue capture_stack_trace(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    if (!JS_IsObject(argv[0]) || JS_IsProxy(argv[0]))
        return JS_ThrowTypeError(ctx, "Invalid argument");
    JSValueConst above = JS_IsFunction(ctx, argv[1]) ? argv[1] : ph_engine_callee(ctx);
    return attach_trace(ctx, shared_of(ctx), argv[0], above, NULL) < 0 ? JS_EXCEPTION
                                                                       : JS_UNDEFINED;
}

/* ---- Writing them ---- */

/* Writes a property of the error. Returns how many bytes that took, or -1 if it threw. */
static long print_property(JSContext *ctx, FILE *out, JSValueConst error, const char *key,
                           const char *separator, const char *fallback)
{
    JSValue value = JS_GetPropertyStr(ctx, error, key);
    if (JS_IsUndefined(value))
        value = JS_NewString(ctx, fallback);
    size_t size;
    const char *text = JS_IsException(value) ? NULL : JS_ToCStringLen(ctx, &size, value);
    if (text && size) {
        fputs(separator, out);
        fwrite(text, 1, size, out);
    }
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, value);
    return text ? (long)size : -1;
}

static JSValue write_stack(JSContext *ctx, JSValueConst error, const struct trace *trace)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return JS_ThrowOutOfMemory(ctx);
    long named = print_property(ctx, out, error, "name", "", "Error");
    bool threw = named < 0 || print_property(ctx, out, error, "message", named ? ": " : "", "") < 0;
    for (uint32_t i = 0; !threw && i < trace->count; i++) {
        fputs("\n    at ", out);
        ph_frame_print(ctx, out, &trace->frames[i]);
    }
    bool written = fclose(out) == 0;
    JSValue stack = threw     ? JS_EXCEPTION
                    : written ? JS_NewStringLen(ctx, text, size)
                              : JS_ThrowOutOfMemory(ctx);
    free(text);
    return stack;
}

static JSValue prepare_stack(JSContext *ctx, JSValueConst prepare, JSValueConst error,
                             const struct trace *trace)
{
    JSValue sites = JS_NewArray(ctx);
    bool threw = JS_IsException(sites);
    for (uint32_t i = 0; !threw && i < trace->count; i++) {
        JSValue site = ph_engine_call_site(ctx, &trace->frames[i]);
        threw = JS_IsException(site) ||
                JS_DefinePropertyValueUint32(ctx, sites, i, site, JS_PROP_C_W_E) < 0;
    }
    struct shared *shared = shared_of(ctx);
    shared->preparing = true;
    JSValue stack = threw
                        ? JS_EXCEPTION
                        : JS_Call(ctx, prepare, ph_realm_error(ctx), 2, (JSValue[]){error, sites});
    shared->preparing = false;
    JS_FreeValue(ctx, sites);
    return stack;
}

static JSValue format_stack(JSContext *ctx, JSValueConst error, const struct trace *trace)
{
    JSValue prepare = shared_of(ctx)->preparing
                          ? JS_UNDEFINED
                          : JS_GetPropertyStr(ctx, ph_realm_error(ctx), "prepareStackTrace");
    JSValue stack = JS_IsException(prepare)       ? prepare
                    : JS_IsFunction(ctx, prepare) ? prepare_stack(ctx, prepare, error, trace)
                                                  : write_stack(ctx, error, trace);
    JS_FreeValue(ctx, prepare);
    return stack;
}

static void store(JSContext *ctx, struct trace *trace, JSValueConst value)
{
    JSValue former = trace->value;
    trace->value = JS_DupValue(ctx, value);
    JS_FreeValue(ctx, former);
}

static void report_use(JSValueConst object, enum ph_touch how)
{
    if (ph_touching && JS_IsObject(object))
        ph_touch_observer->touch(JS_VALUE_GET_PTR(object), PH_KEY_CONTENTS, how);
}

static JSValue get_stack(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    JSValueConst object = find_trace(ctx, &self);
    struct trace *trace = JS_GetOpaque(object, trace_class);
    bool is_first = trace && JS_IsUninitialized(trace->value);
    report_use(object, is_first ? PH_TOUCH_WRITE : PH_TOUCH_READ);
    if (!is_first)
        return trace ? JS_DupValue(ctx, trace->value) : JS_UNDEFINED;

    /* A script's getters run now, and may drop both. */
    JSValue held = JS_DupValue(ctx, object), error = JS_DupValue(ctx, self);
    JSValue stack = format_stack(ctx, error, trace);
    if (!JS_IsException(stack))
        store(ctx, trace, stack);
    JS_FreeValues(ctx, held, error);
    return stack;
}

static JSValue set_stack(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    JSValueConst object = find_trace(ctx, &self);
    struct trace *trace = JS_GetOpaque(object, trace_class);
    report_use(object, PH_TOUCH_WRITE);
    if (trace)
        store(ctx, trace, argv[0]);
    return JS_UNDEFINED;
}

/* ---- For the host ---- */

struct ph_position ph_engine_error_position(JSContext *ctx, JSValueConst error)
{
    const struct trace *trace = JS_GetOpaque(find_trace(ctx, &error), trace_class);
    const struct ph_frame *top = trace && trace->count ? trace->frames : &(struct ph_frame){0};
    return (struct ph_position){top->line, top->column};
}

void ph_engine_walk_error(JSContext *ctx, JSValueConst error, ph_frame_visitor *visit, void *data)
{
    const struct trace *trace = JS_GetOpaque(find_trace(ctx, &error), trace_class);
    for (uint32_t i = 0; trace && i < trace->count; i++)
        if (!visit(ctx, &trace->frames[i], data))
            break;
}

/* ---- A new realm ---- */

/* Takes the engine's own accessors away, and puts V8's members on Error. */
static int replace_members(JSContext *ctx, const struct shared *shared)
{
    JSValueConst error = ph_realm_error(ctx);
    JSValue prototype = JS_GetPropertyStr(ctx, error, "prototype");
    JSAtom prepare_key = JS_NewAtom(ctx, "prepareStackTrace");
    JSValue function = JS_NewCFunction(ctx, capture_stack_trace, "captureStackTrace", 2);
    bool replaced = !JS_IsException(function) &&
                    JS_DefinePropertyValueStr(ctx, error, "captureStackTrace", function,
                                              JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE) > 0 &&
                    JS_DeleteProperty(ctx, prototype, shared->stack_key, 0) > 0 &&
                    JS_DeleteProperty(ctx, error, prepare_key, 0) > 0 &&
                    JS_DefinePropertyValue(ctx, error, shared->limit_key,
                                           JS_NewInt32(ctx, DEFAULT_LIMIT), JS_PROP_C_W_E) > 0;
    JS_FreeAtom(ctx, prepare_key);
    JS_FreeValue(ctx, prototype);
    return replaced ? 0 : -1;
}

int ph_stack_install(JSContext *ctx)
{
    static const JSClassDef trace_definition = {"Trace", free_trace, mark_trace, NULL, NULL};
    static const JSClassDef shared_definition = {"Traces", free_shared, mark_shared, NULL, NULL};
    struct ph_engine *engine = ph_engine_of(JS_GetRuntime(ctx));
    JSValue holder;
    struct shared *shared = NULL;
    if (ph_engine_register_class(ctx, &trace_class, &trace_definition) < 0 ||
        ph_engine_register_class(ctx, &shared_class, &shared_definition) < 0 ||
        !(shared = new_object(ctx, shared_class, sizeof(*shared), &holder)))
        return -1;
    JS_SetClassProto(ctx, trace_class, holder);

    if (engine->trace_key == JS_ATOM_NULL) {
        JSValue symbol = JS_NewPrivateSymbol(ctx, "trace");
        engine->trace_key = JS_IsException(symbol) ? JS_ATOM_NULL : JS_ValueToAtom(ctx, symbol);
        JS_FreeValue(ctx, symbol);
    }
    shared->trace_key = JS_DupAtom(ctx, engine->trace_key);
    shared->stack_key = JS_NewAtom(ctx, "stack");
    shared->limit_key = JS_NewAtom(ctx, "stackTraceLimit");
    shared->getter = JS_NewCFunction(ctx, get_stack, "", 0);
    shared->setter = JS_NewCFunction(ctx, set_stack, "", 1);
    if (JS_HasException(ctx) || replace_members(ctx, shared) < 0)
        return -1;
    engine->capture_stack = capture;
    return 0;
}
