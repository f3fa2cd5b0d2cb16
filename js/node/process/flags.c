/* native:flags, as native-flags.d.ts describes it. */
#include "js/node/process/flags.h"

#include <errno.h>

#include "js/host/host.h"

char **ph_node_flags;

static JSValue collect(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    JS_RunGC(JS_GetRuntime(ctx));
    return JS_UNDEFINED;
}

PH_JS_NATIVE(flags)
{
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("gc", 0, collect)};
    JSValue object = ph_js_object(ctx, exports, PH_COUNT(exports)), words = JS_NewArray(ctx);
    if (JS_IsException(object) || JS_IsException(words)) {
        JS_FreeValue(ctx, object);
        JS_FreeValue(ctx, words);
        return JS_EXCEPTION;
    }
    for (uint32_t i = 0; ph_node_flags && ph_node_flags[i]; i++)
        JS_SetPropertyUint32(ctx, words, i, JS_NewString(ctx, ph_node_flags[i]));
    JS_SetPropertyStr(ctx, object, "words", words);
    JS_SetPropertyStr(ctx, object, "argv0", JS_NewString(ctx, program_invocation_name));
    return object;
}
