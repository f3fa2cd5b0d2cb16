/* native:http_trace, as native.d.ts describes it. */
#include "js/host/host.h"

static JSValue begin(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    const char *method = JS_ToCString(ctx, argv[1]);
    const char *url = method ? JS_ToCString(ctx, argv[2]) : NULL;
    bool served = JS_ToBool(ctx, argv[0]) > 0;
    JSValue number =
        url ? JS_NewInt64(ctx, (int64_t)js->inspector->exchange(js, served, method, url))
            : JS_EXCEPTION;
    JS_FreeCString(ctx, method);
    JS_FreeCString(ctx, url);
    return number;
}

static JSValue end(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    uint64_t number;
    const char *how = JS_ToIndex(ctx, &number, argv[0]) < 0 ? NULL : JS_ToCString(ctx, argv[1]);
    if (!how)
        return JS_EXCEPTION;
    js->inspector->exchange_end(js, number, how);
    JS_FreeCString(ctx, how);
    return JS_UNDEFINED;
}

PH_JS_NATIVE(http_trace)
{
    static const JSCFunctionListEntry exports[] = {
        JS_PROP_INT32_DEF("isTraced", true, 0),
        JS_CFUNC_DEF("begin", 3, begin),
        JS_CFUNC_DEF("end", 2, end),
    };
    struct ph_js *js = ph_js_of(ctx);
    bool is_traced = js->inspector && js->inspector->is_traced(js);
    return ph_js_object(ctx, exports, is_traced ? PH_COUNT(exports) : 0);
}
