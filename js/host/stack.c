/* native:stack, as native.d.ts describes it. */
#include "js/host/host.h"

struct sites {
    JSValue list;
    uint32_t count;
};

static bool add_site(JSContext *ctx, const struct ph_frame *frame, void *data)
{
    struct sites *sites = data;
    JSValue site = ph_engine_call_site(ctx, frame);
    return !JS_IsException(site) &&
           JS_DefinePropertyValueUint32(ctx, sites->list, sites->count++, site, JS_PROP_C_W_E) > 0;
}

static JSValue call_sites(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct sites sites = {JS_NewArray(ctx), 0};
    if (JS_IsException(sites.list) || ph_engine_walk_stack(ctx, JS_UNDEFINED, add_site, &sites))
        return sites.list;
    JS_FreeValue(ctx, sites.list);
    return JS_EXCEPTION;
}

static JSValue line_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return JS_NewInt32(ctx, ph_engine_error_position(ctx, argv[0]).line);
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("callSites", 0, call_sites),
    JS_CFUNC_DEF("lineOf", 1, line_of),
};

PH_JS_NATIVE(stack)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
