/* Carries the async context from where a callback is scheduled to where it runs. */
#include "js/host/host.h"

/* The data of a function that ph_js_in_context() has made. */
struct bound {
    JSValue callback, context;
};

static JSClassID bound_class;

static void finalize(JSRuntime *rt, JSValueConst function)
{
    struct bound *bound = JS_GetOpaque(function, bound_class);
    if (bound)
        JS_FreeValuesRT(rt, bound->callback, bound->context);
    js_free_rt(rt, bound);
}

static void mark(JSRuntime *rt, JSValueConst function, JS_MarkFunc *visit)
{
    const struct bound *bound = JS_GetOpaque(function, bound_class);
    if (bound) {
        JS_MarkValue(rt, bound->callback, visit);
        JS_MarkValue(rt, bound->context, visit);
    }
}

/* As in Node, the context of a callback that throws is still there for 'uncaughtException'. */
static JSValue call(JSContext *ctx, JSValueConst function, JSValueConst self, int argc,
                    JSValueConst *argv, int flags)
{
    (void)flags;
    struct ph_engine *engine = ph_js_of(ctx)->engine;
    const struct bound *bound = JS_GetOpaque(function, bound_class);
    JSValue outer = ph_engine_swap_context(engine, JS_DupValue(ctx, bound->context));
    JSValue result = JS_Call(ctx, bound->callback, self, argc, argv);
    if (JS_IsException(result))
        JS_FreeValue(ctx, outer);
    else
        ph_engine_set_context(engine, outer);
    return result;
}

JSValue ph_js_in_context(JSContext *ctx, JSValueConst callback)
{
    static const JSClassDef definition = {"Function", finalize, mark, call, NULL};
    JSValueConst context = ph_engine_context(ph_js_of(ctx)->engine);
    if (JS_IsUndefined(context) || !JS_IsFunction(ctx, callback))
        return JS_DupValue(ctx, callback);
    JSValue prototype = JS_GetFunctionProto(ctx);
    JSValue function = ph_engine_register_class(ctx, &bound_class, &definition) < 0
                           ? JS_EXCEPTION
                           : JS_NewObjectProtoClass(ctx, prototype, bound_class);
    JS_FreeValue(ctx, prototype);
    struct bound *bound = JS_IsException(function) ? NULL : js_malloc(ctx, sizeof(*bound));
    if (!bound) {
        JS_FreeValue(ctx, function);
        return JS_EXCEPTION;
    }
    *bound = (struct bound){JS_DupValue(ctx, callback), JS_DupValue(ctx, context)};
    JS_SetOpaque(function, bound);
    return function;
}

int ph_js_keep_callback(JSContext *ctx, JSValue *slot, JSValueConst callback)
{
    JSValue kept = ph_js_in_context(ctx, callback);
    if (JS_IsException(kept))
        return -1;
    JS_FreeValue(ctx, *slot);
    *slot = kept;
    return 0;
}

JSValue ph_js_bound(JSContext *ctx, JSValueConst callback)
{
    JSValueConst binder = ph_js_of(ctx)->binder;
    if (!JS_IsObject(binder))
        return ph_js_in_context(ctx, callback);
    JSValue replaced = JS_Call(ctx, binder, JS_UNDEFINED, 1, &callback);
    JSValue bound = ph_js_in_context(ctx, replaced);
    JS_FreeValue(ctx, replaced);
    return bound;
}

JSValueConst ph_js_unbound(JSValueConst callback)
{
    const struct bound *bound = JS_GetOpaque(callback, bound_class);
    return bound ? bound->callback : callback;
}
