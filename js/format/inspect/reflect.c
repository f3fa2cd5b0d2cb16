/* native:reflect, as reflect.d.ts describes it. */
#include "js/host/host.h"

/* Listing keys lists every index too, which for a huge typed array would take gigabytes. */
enum { MAX_LISTED_VIEW = 1 << 20 };

static JSValue class_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return JS_NewUint32(ctx, JS_GetClassID(argv[0]));
}

static bool is_huge_view(JSContext *ctx, JSValueConst object)
{
    size_t size = 0;
    if (JS_GetTypedArrayType(object) < 0)
        return false;
    if (!ph_js_bytes(ctx, object, &size))
        JS_FreeValue(ctx, JS_GetException(ctx));
    return size > MAX_LISTED_VIEW;
}

static uint32_t count_indices(JSContext *ctx, const JSPropertyEnum *keys, uint32_t count)
{
    for (uint32_t index; count && !ph_engine_atom_index(ctx, keys[count - 1].atom, &index);)
        count--;
    return count;
}

static JSValue own_keys(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int named)
{
    (void)self, (void)argc;
    JSPropertyEnum *keys;
    uint32_t count;
    if (named && is_huge_view(ctx, argv[0]))
        return JS_NewArray(ctx);
    int flags =
        JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK | (JS_ToBool(ctx, argv[1]) ? 0 : JS_GPN_ENUM_ONLY);
    if (JS_GetOwnPropertyNames(ctx, &keys, &count, argv[0], flags) < 0)
        return JS_EXCEPTION;
    JSValue list = JS_NewArray(ctx);
    uint32_t first = named ? count_indices(ctx, keys, count) : 0;
    for (uint32_t i = first; i < count && !JS_IsException(list); i++)
        JS_DefinePropertyValueUint32(ctx, list, i - first, JS_AtomToValue(ctx, keys[i].atom),
                                     JS_PROP_C_W_E);
    JS_FreePropertyEnum(ctx, keys, count);
    return list;
}

static JSValue own_value(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSPropertyDescriptor property;
    JSAtom key = JS_ValueToAtom(ctx, argv[1]);
    int found = key == JS_ATOM_NULL ? -1 : JS_GetOwnProperty(ctx, &property, argv[0], key);
    JS_FreeAtom(ctx, key);
    if (found <= 0)
        return found ? JS_EXCEPTION : JS_UNDEFINED;
    JS_FreeValue(ctx, property.getter);
    JS_FreeValue(ctx, property.setter);
    if (property.flags & JS_PROP_ENUMERABLE || JS_ToBool(ctx, argv[2]))
        return property.value;
    JS_FreeValue(ctx, property.value);
    return JS_UNDEFINED;
}

static JSValue class_name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSAtom atom = ph_engine_class_name(ctx, argv[0]);
    JSValue name = atom == JS_ATOM_NULL ? JS_NewString(ctx, "") : JS_AtomToString(ctx, atom);
    JS_FreeAtom(ctx, atom);
    return name;
}

static JSValue proxy_parts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSValue target = JS_GetProxyTarget(ctx, argv[0]);
    if (!JS_IsException(target))
        return JS_NewArrayFrom(ctx, 2, (JSValue[]){target, JS_GetProxyHandler(ctx, argv[0])});
    JS_FreeValue(ctx, JS_GetException(ctx));
    return JS_NewArrayFrom(ctx, 2, (JSValue[]){JS_NULL, JS_NULL});
}

static JSValue preview_iterator(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    bool pairs;
    JSValue items = ph_engine_preview_iterator(ctx, argv[0], &pairs);
    return JS_IsException(items) ? items
                                 : JS_NewObjectFromStr(ctx, 2, (const char *[]){"items", "pairs"},
                                                       (JSValue[]){items, JS_NewBool(ctx, pairs)});
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("classOf", 1, class_of),
    JS_CFUNC_MAGIC_DEF("ownKeys", 2, own_keys, false),
    JS_CFUNC_MAGIC_DEF("namedKeys", 2, own_keys, true),
    JS_CFUNC_DEF("ownValue", 3, own_value),
    JS_CFUNC_DEF("className", 1, class_name),
    JS_CFUNC_DEF("proxyParts", 1, proxy_parts),
    JS_CFUNC_DEF("previewIterator", 1, preview_iterator),
};

PH_JS_NATIVE(reflect)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
