/* native:web_timers: a browser's timers, which scripts know by number. */
#include "js/host/scheduled.h"

static JSValue run_code(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                        JSValue *code)
{
    (void)self, (void)argc, (void)argv, (void)magic;
    const JSValue name = JS_NewString(ctx, "<timer>");
    JSValue result =
        ph_js_call_builtin(ctx, "native:host", "evaluate", 2, (JSValueConst[]){*code, name});
    JS_FreeValue(ctx, name);
    return result;
}

/* Anything but a function is source text, converted now and run later. */
static JSValue to_handler(JSContext *ctx, JSValueConst handler)
{
    if (JS_IsFunction(ctx, handler))
        return JS_DupValue(ctx, handler);
    JSValue code = JS_ToString(ctx, handler);
    JSValue runner =
        JS_IsException(code) ? code : JS_NewCFunctionData(ctx, run_code, 0, 0, 1, &code);
    JS_FreeValue(ctx, code);
    return runner;
}

static JSValue set_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                         int repeats)
{
    (void)self;
    if (argc < 1)
        return JS_ThrowTypeError(ctx, "1 argument required, but only 0 present.");
    JSValue handler = to_handler(ctx, argv[0]);
    struct ph_js_scheduled *timer = NULL;
    int32_t delay;
    if (!JS_IsException(handler) && JS_ToInt32(ctx, &delay, argv[1]) == 0)
        timer = ph_js_timer_new(ctx, JS_UNDEFINED, handler, argc - 2, argv + 2, delay, repeats);
    JS_FreeValue(ctx, handler);
    return ph_js_scheduled_id(ctx, timer);
}

static JSValue set_immediate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    struct ph_js_scheduled *task =
        ph_js_scheduled_new(ctx, JS_UNDEFINED, argv[0], argc - 1, argv + 1);
    if (task)
        ph_immediate(ph_js_of(ctx)->loop, &task->timer.task);
    return ph_js_scheduled_id(ctx, task);
}

static JSValue clear(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t id;
    if (JS_ToUint32(ctx, &id, argv[0]) < 0)
        return JS_EXCEPTION;
    struct ph_js_scheduled *scheduled = ph_js_scheduled_find(ctx, id);
    if (scheduled)
        ph_js_scheduled_clear(ctx, scheduled);
    return JS_UNDEFINED;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("setTimeout", 2, set_timer, false),
    JS_CFUNC_MAGIC_DEF("setInterval", 2, set_timer, true),
    JS_CFUNC_DEF("setImmediate", 1, set_immediate),
    JS_CFUNC_DEF("clearTimeout", 1, clear),
    JS_CFUNC_DEF("clearInterval", 1, clear),
    JS_CFUNC_DEF("clearImmediate", 1, clear),
};

PH_JS_NATIVE(web_timers)
{
    return ph_js_scheduled_class(ctx) < 0 ? JS_EXCEPTION
                                          : ph_js_object(ctx, exports, PH_COUNT(exports));
}
