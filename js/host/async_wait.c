/* The loop's side of Atomics.waitAsync(). As in Node, a wait does not keep the loop alive. */
#include "js/host/shared_memory.h"

struct wait {
    struct ph_js_resource resource;
    struct ph_wait_notice notice;
    struct ph_js *js;
    struct ph_async_waiter *waiter;
    struct ph_wake wake;
    struct ph_task posted;
    struct ph_timer timer;
    JSValue array, resolve;
};

/* Returns whether it had been notified. */
static bool end_wait(struct wait *wait)
{
    struct ph_js *js = wait->js;
    bool notified = ph_engine_end_wait(js->ctx, wait->waiter);
    ph_wake_stop(js->loop, &wait->wake);
    ph_cancel(js->loop, &wait->posted);
    ph_timer_stop(js->loop, &wait->timer);
    ph_js_unhold(&wait->resource);
    JS_FreeValues(js->ctx, wait->array, wait->resolve);
    js_free(js->ctx, wait);
    return notified;
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    (void)js;
    end_wait(PH_CONTAINER(resource, struct wait, resource));
}

static void settle(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct wait *wait = data;
    struct ph_js *js = wait->js;
    JSValue resolve = JS_DupValue(js->ctx, wait->resolve);
    JSValue outcome = JS_NewString(js->ctx, end_wait(wait) ? "ok" : "timed-out");
    if (JS_IsException(outcome))
        ph_js_report(js);
    else
        ph_js_call(js, resolve, JS_UNDEFINED, 1, &outcome);
    JS_FreeValues(js->ctx, resolve, outcome);
}

static void send_notice(struct ph_wait_notice *notice, struct ph_engine *sender)
{
    struct wait *wait = PH_CONTAINER(notice, struct wait, notice);
    if (sender == wait->js->engine)
        ph_post(wait->js->loop, &wait->posted, PH_SOURCE_MESSAGE);
    else
        ph_wake_send(&wait->wake);
}

JSValue ph_js_atomics_wait_async(JSContext *ctx, struct ph_async_waiter *waiter, JSValueConst array,
                                 double timeout, struct ph_wait_notice **notice)
{
    struct ph_js *js = ph_js_of(ctx);
    struct wait *wait = js_mallocz(ctx, sizeof(*wait));
    JSValue settlers[2];
    JSValue promise = wait ? JS_NewPromiseCapability(ctx, settlers) : JS_EXCEPTION;
    if (JS_IsException(promise)) {
        js_free(ctx, wait);
        return promise;
    }
    JS_FreeValue(ctx, settlers[1]);
    ph_timer_init(&wait->timer, settle, wait);
    if (timeout < (double)(INT64_MAX / PH_MS) &&
        ph_timer_start(js->loop, &wait->timer, (uint64_t)(timeout * (double)PH_MS)) < 0) {
        JS_FreeValues(ctx, promise, settlers[0]);
        js_free(ctx, wait);
        return JS_ThrowOutOfMemory(ctx);
    }
    /* A page stays open for a wait that will end. */
    if (!js->loop->mode->has_task_sources)
        ph_unref(js->loop, &wait->timer.task);
    ph_task_init(&wait->posted, settle, wait);
    ph_wake_start(js->loop, &wait->wake, settle, wait);
    ph_unref(js->loop, &wait->wake.task);
    wait->notice.send = send_notice;
    wait->js = js;
    wait->waiter = waiter;
    wait->array = JS_DupValue(ctx, array);
    wait->resolve = settlers[0];
    ph_js_hold(js, &wait->resource, release);
    *notice = &wait->notice;
    return promise;
}
