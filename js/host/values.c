/* Values and errors that bindings share. */
#include "js/host/host.h"

JSValue ph_js_object(JSContext *ctx, const JSCFunctionListEntry *entries, size_t count)
{
    JSValue object = JS_NewObject(ctx);
    if (!JS_IsException(object))
        JS_SetPropertyFunctionList(ctx, object, entries, (int)count);
    return object;
}

int ph_js_class(JSContext *ctx, JSClassID *id, const JSClassDef *definition,
                const JSCFunctionListEntry *methods, size_t count)
{
    if (ph_engine_register_class(ctx, id, definition) < 0)
        return -1;
    JSValue prototype = JS_GetClassProto(ctx, *id);
    if (JS_IsNull(prototype) && JS_IsException(prototype = ph_js_object(ctx, methods, count)))
        return -1;
    JS_SetClassProto(ctx, *id, prototype);
    return 0;
}

uint8_t *ph_js_bytes(JSContext *ctx, JSValueConst view, size_t *size)
{
    size_t offset, whole;
    JSValue buffer = JS_GetTypedArrayBuffer(ctx, view, &offset, size, NULL);
    if (JS_IsException(buffer))
        return NULL;
    uint8_t *bytes = JS_GetArrayBuffer(ctx, &whole, buffer);
    JS_FreeValue(ctx, buffer);
    if (!bytes)
        return NULL;
    /* A view that tracks a resizable buffer reports the length that it began with. */
    if (offset + *size > whole)
        *size = whole > offset ? whole - offset : 0;
    return bytes + offset;
}

static void *resize_block(JSRuntime *rt, void *unused, void *block, size_t size)
{
    (void)unused;
    return js_realloc_rt(rt, block, size);
}

JSValue ph_js_buffer_over(JSContext *ctx, void *block, size_t size)
{
    JSValue buffer = JS_NewArrayBuffer(ctx, block, size, 0, resize_block, NULL, false);
    if (JS_IsException(buffer))
        js_free(ctx, block);
    return buffer;
}

JSValue ph_js_view_of(JSContext *ctx, JSValue buffer)
{
    if (JS_IsException(buffer))
        return buffer;
    JSValue view = JS_NewTypedArray(ctx, 3, (JSValueConst[]){buffer, JS_UNDEFINED, JS_UNDEFINED},
                                    JS_TYPED_ARRAY_UINT8);
    JS_FreeValue(ctx, buffer);
    return view;
}

JSValue ph_js_new_bytes(JSContext *ctx, const void *bytes, size_t size)
{
    return ph_js_view_of(ctx, JS_NewArrayBufferCopy(ctx, bytes, size));
}

/* Throws what a function of format/errors.js makes of three arguments, which it frees. */
static JSValue throw_made(JSContext *ctx, const char *maker, JSValue a, JSValue b, JSValue c)
{
    JSValue error = JS_EXCEPTION;
    if (!JS_IsException(a) && !JS_IsException(b) && !JS_IsException(c))
        error = ph_js_call_builtin(ctx, "format/errors.js", maker, 3, (JSValueConst[]){a, b, c});
    JS_FreeValue(ctx, a);
    JS_FreeValue(ctx, b);
    JS_FreeValue(ctx, c);
    return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

JSValue ph_js_throw_errno(JSContext *ctx, int error, const char *syscall, const char *path)
{
    return throw_made(ctx, "systemError", JS_NewInt32(ctx, error), JS_NewString(ctx, syscall),
                      path ? JS_NewString(ctx, path) : JS_UNDEFINED);
}

JSValue ph_js_throw_type(JSContext *ctx, const char *name, const char *expected,
                         JSValueConst actual)
{
    return throw_made(ctx, "invalidArgType", JS_NewString(ctx, name), JS_NewString(ctx, expected),
                      JS_DupValue(ctx, actual));
}
