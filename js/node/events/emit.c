/* native:emit, as emit.d.ts describes it. */
#include "js/host/host.h"

/* The arguments of makeEmit(). */
enum { EVENTS_KEY, ERROR_NAME, CAPTURES_KEY, BEFORE_ERROR, CAPTURE, HELD_COUNT };

struct emission {
    JSContext *ctx;
    JSValueConst emitter;
    int argc;
    JSValueConst *argv; /* the event's name, then its arguments */
    const JSValue *held;
};

static JSValue get(JSContext *ctx, JSValueConst object, JSValueConst key)
{
    JSAtom atom = JS_ValueToAtom(ctx, key);
    JSValue value = atom == JS_ATOM_NULL ? JS_EXCEPTION : JS_GetProperty(ctx, object, atom);
    JS_FreeAtom(ctx, atom);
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
    JSValue wanted = get(ctx, it->emitter, it->held[CAPTURES_KEY]);
    bool captures = !JS_IsException(wanted) && JS_ToBool(ctx, wanted);
    if (!settle(ctx, wanted) || !captures)
        return !JS_IsException(wanted);
    JSValue watch = JS_Call(ctx, it->held[CAPTURE], it->emitter, it->argc, it->argv);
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

static JSValue emit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                    JSValue *held)
{
    (void)magic;
    const struct emission it = {ctx, self, argc ? argc : 1, argv, held};
    if (JS_StrictEq(ctx, argv[0], held[ERROR_NAME]) &&
        !settle(ctx, JS_Call(ctx, held[BEFORE_ERROR], self, argc - 1, argv + 1)))
        return JS_EXCEPTION;

    JSValue events = get(ctx, self, held[EVENTS_KEY]);
    JSValue listeners = JS_IsObject(events) ? get(ctx, events, argv[0]) : JS_UNDEFINED;
    if (!settle(ctx, events) || JS_IsException(listeners))
        return JS_EXCEPTION;
    if (JS_IsUndefined(listeners))
        return JS_FALSE;
    bool called = (JS_IsFunction(ctx, listeners) ? call_one : call_each)(&it, listeners);
    JS_FreeValue(ctx, listeners);
    return called ? JS_TRUE : JS_EXCEPTION;
}

static JSValue make_emit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return JS_NewCFunctionData(ctx, emit, 1, 0, HELD_COUNT, argv);
}

PH_JS_NATIVE(emit)
{
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("makeEmit", HELD_COUNT, make_emit)};
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
