/* native:lazy, as lazy-properties.d.ts describes it. Every start defines some sixty of these. */
#include "js/host/host.h"

enum { TARGET, KEY, MAKER, DATA_COUNT };

/* Both accessors: with no argument it makes the value. Either way a plain property follows. */
static JSValue settle(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                      int enumerable, JSValue *data)
{
    (void)self;
    /* Defining the property frees these accessors, and with them `data`. */
    JSValue target = JS_DupValue(ctx, data[TARGET]), maker = JS_DupValue(ctx, data[MAKER]);
    JSAtom key = JS_ValueToAtom(ctx, data[KEY]);
    JSValue value = argc ? JS_DupValue(ctx, argv[0]) : JS_Call(ctx, maker, JS_UNDEFINED, 0, NULL);
    if (!JS_IsException(value) &&
        JS_DefinePropertyValue(ctx, target, key, JS_DupValue(ctx, value),
                               JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE | enumerable) < 0) {
        JS_FreeValue(ctx, value);
        value = JS_EXCEPTION;
    }
    JS_FreeAtom(ctx, key);
    JS_FreeValue(ctx, maker);
    JS_FreeValue(ctx, target);
    return value;
}

static bool define_one(JSContext *ctx, JSValueConst *argv, JSAtom key)
{
    int enumerable = JS_ToBool(ctx, argv[2]) ? JS_PROP_ENUMERABLE : 0;
    JSValue data[] = {argv[0], JS_AtomToValue(ctx, key), JS_GetProperty(ctx, argv[1], key)};
    JSValue accessor = JS_NewCFunctionData(ctx, settle, 0, enumerable, DATA_COUNT, data);
    JS_FreeValue(ctx, data[KEY]);
    JS_FreeValue(ctx, data[MAKER]);
    return !JS_IsException(accessor) &&
           JS_DefinePropertyGetSet(ctx, argv[0], key, JS_DupValue(ctx, accessor), accessor,
                                   JS_PROP_CONFIGURABLE | JS_PROP_THROW | enumerable) >= 0;
}

static JSValue define_lazily(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSPropertyEnum *keys;
    uint32_t count;
    if (JS_GetOwnPropertyNames(ctx, &keys, &count, argv[1],
                               JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK) < 0)
        return JS_EXCEPTION;
    bool defined = true;
    for (uint32_t i = 0; i < count; i++) {
        defined = defined && define_one(ctx, argv, keys[i].atom);
        JS_FreeAtom(ctx, keys[i].atom);
    }
    js_free(ctx, keys);
    return defined ? JS_UNDEFINED : JS_EXCEPTION;
}

PH_JS_NATIVE(lazy)
{
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("defineLazily", 3, define_lazily)};
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
