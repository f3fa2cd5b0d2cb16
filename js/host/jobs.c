/* The engine's job queue as the loop's microtask queue, and its log of rejections. */
#include "js/host/host.h"

static void run_job(struct ph_loop *loop, void *data)
{
    struct ph_js *js = data;
    JSContext *ctx;
    JSValue callback = js->first_job;
    if (JS_IsObject(callback)) {
        js->first_job = JS_UNDEFINED;
        ph_js_call(js, callback, JS_UNDEFINED, 0, NULL);
        JS_FreeValue(js->ctx, callback);
    } else if (JS_ExecutePendingJob(js->rt, &ctx) < 0) {
        ph_js_report(js);
    }
    if (js->exiting)
        ph_loop_stop(loop);
}

static bool has_jobs(const struct ph_js *js)
{
    return JS_IsObject(js->first_job) || JS_IsJobPending(js->rt);
}

static struct ph_task *next_job(struct ph_microtasks *source, struct ph_loop *loop)
{
    (void)loop;
    struct ph_js *js = PH_CONTAINER(source, struct ph_js, microtasks);
    return has_jobs(js) && !js->exiting ? &js->job : NULL;
}

/* A C caller's microtask waits in the loop's queue, and this job holds its place. */
static JSValue run_native(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    struct ph_loop *loop = ph_js_of(ctx)->loop;
    struct ph_link *queue = &loop->microtask_queue;
    bool cancelled = ph_list_empty(queue) ||
                     ph_task_of(queue->next)->order != (uint32_t)JS_VALUE_GET_INT(argv[0]);
    if (!cancelled)
        ph_dispatch(loop, ph_task_shift(queue));
    return JS_UNDEFINED;
}

static void queue_native(struct ph_microtasks *source, struct ph_task *task)
{
    struct ph_js *js = PH_CONTAINER(source, struct ph_js, microtasks);
    task->order = js->microtask_serial++;
    JSValue serial = JS_NewInt32(js->ctx, (int32_t)task->order);
    if (JS_EnqueueJob(js->ctx, run_native, 1, &serial) < 0) {
        ph_cancel(js->loop, task);
        ph_js_report(js);
    }
}

static JSValue run_callback(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    return JS_Call(ctx, argv[0], JS_UNDEFINED, 0, NULL);
}

JSValue ph_js_queue_microtask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    if (!JS_IsFunction(ctx, argv[0]))
        return ph_js_throw_type(ctx, "callback", "function", argv[0]);
    struct ph_js *js = ph_js_of(ctx);
    PH_OBSERVE(js->loop, enqueue, &js->job);
    /* Tools look for jobs in the engine's queue. */
    if (PH_OBSERVED(js->loop) || has_jobs(js))
        return JS_EnqueueJob(ctx, run_callback, 1, argv) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
    js->first_job = JS_DupValue(ctx, argv[0]);
    return JS_UNDEFINED;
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
static void track_rejection(JSContext *ctx, JSValueConst promise, JSValueConst reason,
                            JS_BOOL handled, void *data)
{
    struct ph_js *js = data;
    if (js->exiting && js->inspector)
        js->inspector->unwound(js, reason);
    if (!handled || !forget_last(js, promise)) {
        if (!JS_IsObject(js->rejections))
            js->rejections = JS_NewArray(ctx);
        const JSValue entry[] = {JS_DupValue(ctx, promise), JS_NewBool(ctx, handled)};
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
    ph_js_call_side(data, "rejections", 0, NULL);
}

void ph_js_jobs_attach(struct ph_js *js)
{
    ph_task_init(&js->job, run_job, js);
    js->job.kind = PH_KIND_MICROTASK;
    ph_task_init(&js->judge, judge_rejections, js);
    js->microtasks = (struct ph_microtasks){.queued = queue_native, .next = next_job};
    js->loop->microtasks = &js->microtasks;
    JS_SetHostPromiseRejectionTracker(js->rt, track_rejection, js);
}
