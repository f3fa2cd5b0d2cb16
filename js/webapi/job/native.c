/* native:job, as job-data.d.ts describes it. */
#include "base/io.h"
#include "js/host/host.h"

static int leave(struct ph_js *js, int code)
{
    if (code != 0)
        return code;
    JSValue state = ph_js_call_builtin(js->ctx, "webapi/job/global.js", "stateText", 0, NULL);
    size_t size = 0;
    const char *text = JS_IsString(state) ? JS_ToCStringLen(js->ctx, &size, state) : NULL;
    int fd = js->options->job_state_fd;
    bool kept = text && (!fd || ph_write_all(fd, text, size) == 0);
    if (JS_IsException(state))
        JS_FreeValue(js->ctx, JS_GetException(js->ctx));
    JS_FreeCString(js->ctx, text);
    JS_FreeValue(js->ctx, state);
    return !kept;
}

static JSValue take(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_js *js = ph_js_of(ctx);
    js->leaving = leave;
    return JS_NewString(ctx, js->options->job);
}

PH_JS_NATIVE(job)
{
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("take", 0, take)};
    return ph_js_object(ctx, exports, ph_js_of(ctx)->options->job != NULL);
}
