/* The engine's job queue as the loop's microtask queue, and its log of rejections. */
#include "js/host/host.h"

static void run_job(struct ph_loop *loop, void *data)
{
    struct ph_js *js = data;
    if (ph_engine_run_job(js->rt) < 0) {
        ph_js_report(js);
        ph_engine_set_context(js->engine, JS_UNDEFINED);
    }
    if (js->exiting)
        ph_loop_stop(loop);
}

static void queue_cleanups(struct ph_loop *loop, void *data)
{
    (void)loop;
    ph_engine_queue_cleanups(((struct ph_js *)data)->rt);
}

/* A C caller's microtask waits in the loop's queue, and notes how many jobs are ahead of it. */
static void queue_native(struct ph_microtasks *source, struct ph_task *task)
{
    task->order = PH_CONTAINER(source, struct ph_js, microtasks)->engine->jobs_queued;
}

static struct ph_task *next_job(struct ph_microtasks *source, struct ph_loop *loop)
{
    struct ph_js *js = PH_CONTAINER(source, struct ph_js, microtasks);
    struct ph_link *natives = &loop->microtask_queue;
    if (js->exiting)
        return NULL;
    if (!ph_list_empty(natives) && ph_task_of(natives->next)->order == js->engine->jobs_started)
        return ph_task_shift(natives);
    if (ph_engine_has_jobs(js->engine))
        return &js->job;
    if (js->engine->kept_count)
        ph_engine_release_kept(js->rt);
    if (js->engine->cleanups && !ph_task_active(&js->cleanup))
        ph_post(loop, &js->cleanup, PH_SOURCE_BACKGROUND);
    return NULL;
}

JSValue ph_js_queue_microtask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    if (!JS_IsFunction(ctx, argv[0]))
        return ph_js_throw_type(ctx, "callback", "function", argv[0]);
    return ph_engine_queue_callback(ctx, argv[0]) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

/* Forgets the log's last entry if it is this promise's rejection: the usual try and await. */
static bool forget_last(struct ph_js *js, JSValueConst promise)
{
    if (!js->rejection_count)
        return false;
    JSValue last = JS_GetPropertyUint32(js->ctx, js->rejections, js->rejection_count - 2);
    bool same = JS_VALUE_GET_PTR(last) == JS_VALUE_GET_PTR(promise);
    JS_FreeValue(js->ctx, last);
    if (same) {
        js->rejection_count -= 2;
        JS_SetPropertyStr(js->ctx, js->rejections, "length",
                          JS_NewUint32(js->ctx, js->rejection_count));
    }
    return same;
}

/* This may be called with the stack exhausted, so it runs no JavaScript. */
static void track_rejection(JSContext *ctx, JSValueConst promise, JSValueConst reason, bool handled,
                            void *data)
{
    struct ph_js *js = data;
    (void)reason;
    if (js->overdue && !handled) /* by the interrupt, which its caller reports */
        return;
    if (!handled || !forget_last(js, promise)) {
        if (!JS_IsObject(js->rejections))
            js->rejections = JS_NewArray(ctx);
        const JSValue entry[] = {JS_DupValue(ctx, promise),
                                 handled ? JS_TRUE
                                         : JS_DupValue(ctx, ph_engine_context(js->engine))};
        for (size_t i = 0; i < PH_COUNT(entry); i++)
            JS_DefinePropertyValueUint32(ctx, js->rejections, js->rejection_count++, entry[i],
                                         JS_PROP_C_W_E);
        if (handled && js->handled)
            js->handled(js, promise);
    }
    js->microtasks.epilogue = js->rejection_count ? &js->judge : NULL;
}

JSValue ph_js_take_rejections(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_js *js = ph_js_of(ctx);
    JSValue log = js->rejections;
    js->rejections = JS_UNDEFINED;
    js->rejection_count = 0;
    return JS_IsObject(log) ? log : JS_NewArray(ctx);
}

static void judge_rejections(struct ph_loop *loop, void *data)
{
    (void)loop;
    ph_js_call_lifecycle(data, "rejections", 0, NULL);
}

void ph_js_jobs_attach(struct ph_js *js)
{
    ph_task_init(&js->job, run_job, js);
    js->job.kind = PH_KIND_MICROTASK;
    ph_task_init(&js->judge, judge_rejections, js);
    ph_task_init(&js->cleanup, queue_cleanups, js);
    ph_unref(js->loop, &js->cleanup);
    js->microtasks = (struct ph_microtasks){.queued = queue_native, .next = next_job};
    js->loop->microtasks = &js->microtasks;
    JS_SetHostPromiseRejectionTracker(js->rt, track_rejection, js);
}
