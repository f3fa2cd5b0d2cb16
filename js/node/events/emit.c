/* native:emit, as emit.d.ts describes it. */
#include "js/host/host.h"

/* The items of the list that setUp() is given. Each runtime keeps it as a class's prototype. */
enum item { EVENTS_KEY, ERROR_NAME, CAPTURES_KEY, BEFORE_ERROR, CAPTURE };
static JSClassID items_class;

struct emission {
    JSContext *ctx;
    JSValueConst emitter;
    int argc;
    JSValueConst *argv; /* the event's name, then its arguments */
    JSValueConst items;
};

static JSValue get(JSContext *ctx, JSValueConst object, JSValueConst key)
{
    JSAtom atom = JS_ValueToAtom(ctx, key);
    JSValue value = atom == JS_ATOM_NULL ? JS_EXCEPTION : JS_GetProperty(ctx, object, atom);
    JS_FreeAtom(ctx, atom);
    return value;
}

/* The list keeps it alive. */
static JSValueConst item(const struct emission *it, enum item index)
{
    JSValue value = JS_GetPropertyUint32(it->ctx, it->items, index);
    JS_FreeValue(it->ctx, value);
    return value;
}

static bool settle(JSContext *ctx, JSValue result)
{
    JS_FreeValue(ctx, result);
    return !JS_IsException(result);
}

static bool capture(const struct emission *it, JSValueConst result)
{
    JSContext *ctx = it->ctx;
    JSValue wanted = get(ctx, it->emitter, item(it, CAPTURES_KEY));
    bool captures = !JS_IsException(wanted) && JS_ToBool(ctx, wanted);
    if (!settle(ctx, wanted) || !captures)
        return !JS_IsException(wanted);
    JSValue watch = JS_Call(ctx, item(it, CAPTURE), it->emitter, it->argc, it->argv);
    bool watched =
        !JS_IsException(watch) && settle(ctx, JS_Call(ctx, watch, JS_UNDEFINED, 1, &result));
    JS_FreeValue(ctx, watch);
    return watched;
}

/* These return false if something threw. */
static bool call_one(const struct emission *it, JSValueConst listener)
{
    JSValue result = JS_Call(it->ctx, listener, it->emitter, it->argc - 1, it->argv + 1);
    bool called = !JS_IsObject(result) || capture(it, result);
    return settle(it->ctx, result) && called;
}

/* A listener may add or remove others, which counts from the next event. */
static bool call_each(const struct emission *it, JSValueConst list)
{
    JSContext *ctx = it->ctx;
    JSAtom slice = JS_NewAtom(ctx, "slice");
    JSValue copy = JS_Invoke(ctx, list, slice, 0, NULL);
    JS_FreeAtom(ctx, slice);
    bool called = !JS_IsException(copy);
    for (uint32_t i = 0; called; i++) {
        JSValue listener = JS_GetPropertyUint32(ctx, copy, i);
        if (JS_IsUndefined(listener))
            break;
        called = !JS_IsException(listener) && call_one(it, listener);
        JS_FreeValue(ctx, listener);
    }
    JS_FreeValue(ctx, copy);
    return called;
}

static JSValue emit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    const struct emission it = {ctx, self, argc ? argc : 1, argv,
                                JS_GetClassProto(ctx, items_class)};
    JS_FreeValue(ctx, it.items); /* the context holds it */
    if (JS_IsStrictEqual(ctx, argv[0], item(&it, ERROR_NAME)) &&
        !settle(ctx, JS_Call(ctx, item(&it, BEFORE_ERROR), self, it.argc - 1, argv + 1)))
        return JS_EXCEPTION;

    JSValue events = get(ctx, self, item(&it, EVENTS_KEY));
    JSValue listeners = JS_IsObject(events) ? get(ctx, events, argv[0]) : JS_UNDEFINED;
    if (!settle(ctx, events) || JS_IsException(listeners))
        return JS_EXCEPTION;
    if (JS_IsUndefined(listeners))
        return JS_FALSE;
    bool called = (JS_IsFunction(ctx, listeners) ? call_one : call_each)(&it, listeners);
    JS_FreeValue(ctx, listeners);
    return called ? JS_TRUE : JS_EXCEPTION;
}

static JSValue set_up(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JS_SetClassProto(ctx, items_class, JS_DupValue(ctx, argv[0]));
    return JS_NewCFunction(ctx, emit, "emit", 1);
}

PH_JS_NATIVE(emit)
{
    static const JSClassDef definition = {.class_name = "EmitItems"};
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("setUp", 1, set_up)};
    return ph_js_class(ctx, &items_class, &definition, NULL, 0) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
