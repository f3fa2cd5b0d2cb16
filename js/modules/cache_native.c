/* native:cache, as cache.d.ts describes it. */
#include <stdlib.h>

#include "js/host/host.h"
#include "js/modules/bytecode.h"
#include "js/modules/cache.h"

/* Returns false if it threw. */
static bool key_from(JSContext *ctx, JSValueConst *argv, struct ph_cache_key *key)
{
    struct ph_cached input;
    const char *name = JS_ToCString(ctx, argv[0]);
    input.bytes = name ? JS_ToCStringLen(ctx, &input.size, argv[1]) : NULL;
    if (input.bytes)
        *key = ph_cache_key(name, input);
    JS_FreeCString(ctx, input.bytes);
    JS_FreeCString(ctx, name);
    return input.bytes != NULL;
}

static JSValue remember(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_cache_key key;
    struct ph_cached value;
    if (!key_from(ctx, argv, &key))
        return JS_EXCEPTION;
    void *block = ph_cache_load(&key, &value);
    JSValue text = block ? JS_NewStringLen(ctx, value.bytes, value.size)
                         : JS_Call(ctx, argv[2], JS_UNDEFINED, 0, NULL);
    if (block || JS_IsException(text)) {
        free(block);
        return text;
    }
    if (!(value.bytes = JS_ToCStringLen(ctx, &value.size, text))) {
        JS_FreeValue(ctx, text);
        return JS_EXCEPTION;
    }
    ph_cache_store(&key, value);
    JS_FreeCString(ctx, value.bytes);
    return text;
}

static JSValue bytecode_folder(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    char path[PATH_MAX];
    return ph_bytecode_is_cached() && ph_cache_folder(path) ? JS_NewString(ctx, path)
                                                            : JS_UNDEFINED;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("remember", 3, remember),
    JS_CFUNC_DEF("bytecodeFolder", 0, bytecode_folder),
};

PH_JS_NATIVE(cache)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
