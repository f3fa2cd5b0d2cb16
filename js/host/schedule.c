/* native:schedule, as host.d.ts describes it. */
#include "js/host/scheduled.h"

/* A tick has no object and cannot be cancelled, so it is one allocation. */
struct tick {
    struct ph_task task;
    struct ph_js_resource resource;
    struct ph_js *js;
    int count;
    JSValue values[]; /* the callback, then its arguments */
};

static void free_tick(struct ph_js *js, struct tick *tick)
{
    for (int i = 0; i < tick->count; i++)
        JS_FreeValue(js->ctx, tick->values[i]);
    js_free(js->ctx, tick);
}

static void release_tick(struct ph_js *js, struct ph_js_resource *resource)
{
    struct tick *tick = PH_CONTAINER(resource, struct tick, resource);
    ph_cancel(js->loop, &tick->task);
    free_tick(js, tick);
}

static void run_tick(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct tick *tick = data;
    ph_js_unhold(&tick->resource);
    ph_js_call(tick->js, tick->values[0], JS_UNDEFINED, tick->count - 1, tick->values + 1);
    free_tick(tick->js, tick);
}

static JSValue next_tick(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    if (!JS_IsFunction(ctx, argv[0]))
        return ph_js_throw_type(ctx, "callback", "function", argv[0]);
    JSValue bound = ph_js_bound(ctx, argv[0]);
    struct tick *tick =
        JS_IsException(bound) ? NULL : js_malloc(ctx, sizeof(*tick) + argc * sizeof(JSValue));
    if (!tick) {
        JS_FreeValue(ctx, bound);
        return JS_EXCEPTION;
    }

    tick->js = ph_js_of(ctx);
    tick->count = argc;
    tick->values[0] = bound;
    for (int i = 1; i < argc; i++)
        tick->values[i] = JS_DupValue(ctx, argv[i]);
    ph_task_init(&tick->task, run_tick, tick);
    ph_js_hold(tick->js, &tick->resource, release_tick);
    ph_next_tick(tick->js->loop, &tick->task);
    return JS_UNDEFINED;
}

static JSValue set_binder(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    JS_FreeValue(ctx, js->binder);
    js->binder = JS_DupValue(ctx, argv[0]);
    return JS_UNDEFINED;
}

static JSValue bind_callback(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return ph_js_bound(ctx, argv[0]);
}

static JSValue in_context(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return ph_js_in_context(ctx, argv[0]);
}

static JSValue get_context(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return JS_DupValue(ctx, ph_engine_context(ph_js_of(ctx)->engine));
}

static JSValue swap_context(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return ph_engine_swap_context(ph_js_of(ctx)->engine,
                                  JS_IsObject(argv[0]) ? JS_DupValue(ctx, argv[0]) : JS_UNDEFINED);
}

static JSValue after(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    double delay;
    if (JS_ToFloat64(ctx, &delay, argv[0]) < 0)
        return JS_EXCEPTION;
    return ph_js_scheduled_value(
        ctx, ph_js_timer_new(ctx, JS_UNDEFINED, argv[1], 0, NULL, delay, false));
}

static JSValue post(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t source;
    if (JS_ToUint32(ctx, &source, argv[0]) < 0)
        return JS_EXCEPTION;
    if (source > PH_SOURCE_FRAME)
        return JS_ThrowRangeError(ctx, "no such task source");
    struct ph_js_scheduled *task = ph_js_scheduled_new(ctx, JS_UNDEFINED, argv[1], 0, NULL);
    if (task)
        ph_post(ph_js_of(ctx)->loop, &task->timer.task, source);
    return ph_js_scheduled_value(ctx, task);
}

/* A request to the pool that does nothing, but takes as long as the world says. */
struct request {
    struct ph_work work;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue callback;
};

static void release_request(struct ph_js *js, struct ph_js_resource *resource)
{
    struct request *request = PH_CONTAINER(resource, struct request, resource);
    ph_cancel(js->loop, &request->work.task);
    JS_FreeValue(js->ctx, request->callback);
    js_free(js->ctx, request);
}

static void do_nothing(void *data)
{
    (void)data;
}

static void end_request(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct request *request = data;
    ph_js_unhold(&request->resource);
    ph_js_call(request->js, request->callback, JS_UNDEFINED, 0, NULL);
    release_request(request->js, &request->resource);
}

enum { FETCH, WORK, MOCK };

static JSValue arrive(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int kind)
{
    static const char *const names[] = {[FETCH] = "fetch", [WORK] = "work", [MOCK] = "mock"};
    struct ph_js *js = ph_js_of(ctx);
    if (!js->loop->world->simulated)
        return post(ctx, self, argc,
                    (JSValueConst[]){JS_NewInt32(ctx, PH_SOURCE_NETWORK), argv[0]});
    JSValue bound = ph_js_bound(ctx, argv[0]);
    struct request *request = JS_IsException(bound) ? NULL : js_mallocz(ctx, sizeof(*request));
    if (!request) {
        JS_FreeValue(ctx, bound);
        return JS_EXCEPTION;
    }
    request->js = js;
    request->callback = bound;
    if (ph_work_submit_named(js->loop, &request->work, names[kind], do_nothing, end_request,
                             request) < 0) {
        release_request(js, &request->resource);
        return JS_ThrowOutOfMemory(ctx);
    }
    ph_js_hold(js, &request->resource, release_request);
    return JS_UNDEFINED;
}

static JSValue closing(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js_scheduled *task = ph_js_scheduled_new(ctx, JS_UNDEFINED, argv[0], 0, NULL);
    if (task)
        ph_close(ph_js_of(ctx)->loop, &task->timer.task);
    return ph_js_scheduled_value(ctx, task);
}

#define SOURCE(name) JS_PROP_INT32_DEF(#name, PH_SOURCE_##name, 0)

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("nextTick", 1, next_tick),
    JS_CFUNC_DEF("setBinder", 1, set_binder),
    JS_CFUNC_DEF("bound", 1, bind_callback),
    JS_CFUNC_DEF("inContext", 1, in_context),
    JS_CFUNC_DEF("context", 0, get_context),
    JS_CFUNC_DEF("swapContext", 1, swap_context),
    JS_CFUNC_DEF("after", 2, after),
    JS_CFUNC_DEF("post", 2, post),
    JS_CFUNC_MAGIC_DEF("arrive", 1, arrive, FETCH),
    JS_CFUNC_MAGIC_DEF("asFromPool", 1, arrive, WORK),
    JS_CFUNC_MAGIC_DEF("asFromMock", 1, arrive, MOCK),
    JS_CFUNC_DEF("closing", 1, closing),
    SOURCE(INPUT),
    SOURCE(BLOCKING),
    SOURCE(TIMER),
    SOURCE(MESSAGE),
    SOURCE(NETWORK),
    SOURCE(DOM),
    SOURCE(VISIBLE),
    SOURCE(BACKGROUND),
    SOURCE(IDLE),
    SOURCE(FRAME),
};

PH_JS_NATIVE(schedule)
{
    return ph_js_scheduled_class(ctx) < 0 ? JS_EXCEPTION
                                          : ph_js_object(ctx, exports, PH_COUNT(exports));
}
