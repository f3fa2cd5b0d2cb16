/* native:web_loop, as loop.d.ts describes it. */
#include <math.h>

#include "js/host/scheduled.h"

static JSValue post_after(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t source;
    double delay;
    if (JS_ToUint32(ctx, &source, argv[0]) < 0 || JS_ToFloat64(ctx, &delay, argv[1]) < 0)
        return JS_EXCEPTION;
    if (source >= PH_SOURCE_FRAME)
        return JS_ThrowRangeError(ctx, "no such task source");

    /* It is no script's timer, so it is neither clamped nor a step towards the clamp. */
    struct ph_sources *sources = &ph_js_of(ctx)->loop->sources;
    uint8_t level = sources->level;
    sources->level = 0;
    struct ph_js_scheduled *task =
        ph_js_timer_new(ctx, JS_UNDEFINED, argv[2], 0, NULL, fmax(delay, 1e-3), false);
    sources->level = level;
    if (task) {
        task->timer.task.source = (uint8_t)source;
        task->timer.task.level = 0;
    }
    return ph_js_scheduled_value(ctx, task);
}

static JSValue free_time(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_loop *loop = ph_js_of(ctx)->loop;
    const struct ph_timer_store *store = &loop->timers.store;
    uint64_t due = ph_earliest(store, ph_timer_store_expiry(store)), now = ph_loop_now(loop);
    if (!ph_list_empty(&loop->sources.queues[PH_SOURCE_FRAME]) && loop->sources.frame_due < due)
        due = loop->sources.frame_due;
    double left = due > now ? (double)(due - now) / (double)PH_MS : 0;
    return JS_NewFloat64(ctx, due == PH_NEVER ? INFINITY : left);
}

static JSValue choose(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t choice;
    if (JS_ToUint32(ctx, &choice, argv[0]) < 0)
        return JS_EXCEPTION;
    return JS_NewBool(ctx, ph_choose(ph_js_of(ctx)->loop, choice, 2) != 0);
}

static JSValue announce_handled(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    return ph_js_call_builtin(ctx, "web/scope/rejections.js", "announceHandled", argc, argv);
}

static void post_handled(struct ph_js *js, JSValueConst promise)
{
    JSValue step = JS_NewCFunction(js->ctx, announce_handled, "", 1);
    struct ph_js_scheduled *task =
        JS_IsException(step) ? NULL : ph_js_scheduled_new(js->ctx, JS_UNDEFINED, step, 1, &promise);
    if (task)
        ph_post(js->loop, &task->timer.task, PH_SOURCE_DOM);
    JS_FreeValue(js->ctx, step);
}

static JSValue watch_handlers(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    ph_js_of(ctx)->handled = post_handled;
    return JS_UNDEFINED;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("watchHandlers", 0, watch_handlers),
    JS_CFUNC_DEF("postAfter", 3, post_after),
    JS_CFUNC_DEF("freeTime", 0, free_time),
    JS_CFUNC_DEF("choose", 1, choose),
    JS_PROP_INT32_DEF("PARSER_YIELD", PH_CHOICE_PARSER_YIELD, 0),
    JS_PROP_INT32_DEF("IDLE_PUT_OFF", PH_CHOICE_IDLE_PUT_OFF, 0),
};

PH_JS_NATIVE(web_loop)
{
    return ph_js_scheduled_class(ctx) < 0 ? JS_EXCEPTION
                                          : ph_js_object(ctx, exports, PH_COUNT(exports));
}
