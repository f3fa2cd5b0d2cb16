#include "js/host/scheduled.h"

static JSClassID class_id;

static JSValue value_of(void *object)
{
    return JS_MKPTR(JS_TAG_OBJECT, object);
}

static bool is_timer(const struct ph_js_scheduled *scheduled)
{
    return scheduled->timer.task.kind == PH_KIND_TIMER;
}

static void stop(struct ph_loop *loop, struct ph_js_scheduled *scheduled)
{
    if (is_timer(scheduled))
        ph_timer_stop(loop, &scheduled->timer);
    else
        ph_cancel(loop, &scheduled->timer.task);
}

static void finalize(JSRuntime *rt, JSValue object)
{
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(object);
    if (scheduled->pinned)
        stop(((struct ph_js *)JS_GetRuntimeOpaque(rt))->loop, scheduled);
    if (scheduled->callback)
        JS_FreeValueRT(rt, value_of(scheduled->callback));
    for (int i = 0; i < scheduled->argument_count; i++)
        JS_FreeValueRT(rt, scheduled->arguments[i]);
}

static void mark(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    const struct ph_js_scheduled *scheduled = ph_js_scheduled_of(object);
    if (scheduled->callback)
        JS_MarkValue(rt, value_of(scheduled->callback), visit);
    for (int i = 0; i < scheduled->argument_count; i++)
        JS_MarkValue(rt, scheduled->arguments[i], visit);
    /* As the runtime ends, owning up to the pin lets the collector free what still waits. */
    if (scheduled->pinned && !((struct ph_js *)JS_GetRuntimeOpaque(rt))->ctx)
        JS_MarkValue(rt, object, visit);
}

static int publish_id(struct ph_js *js, struct ph_js_scheduled *scheduled)
{
    if (!JS_IsObject(js->scheduled_by_id))
        js->scheduled_by_id = JS_NewObjectProto(js->ctx, JS_NULL);
    return JS_SetPropertyUint32(js->ctx, js->scheduled_by_id, scheduled->id,
                                ph_js_scheduled_value(js->ctx, scheduled));
}

static void unpin(struct ph_js *js, struct ph_js_scheduled *scheduled)
{
    if (!scheduled->pinned)
        return;
    scheduled->pinned = false;
    if (scheduled->id) {
        JSAtom atom = JS_NewAtomUInt32(js->ctx, scheduled->id);
        JS_DeleteProperty(js->ctx, js->scheduled_by_id, atom, 0);
        JS_FreeAtom(js->ctx, atom);
    }
    JS_FreeValue(js->ctx, value_of(scheduled->timer.task.data));
}

static void run(struct ph_loop *loop, void *data)
{
    struct ph_js *js = PH_CONTAINER(loop->microtasks, struct ph_js, microtasks);
    JSValue object = JS_DupValue(js->ctx, value_of(data));
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(object);
    JSValue self =
        scheduled->passes_self ? JS_DupValue(js->ctx, object) : JS_GetGlobalObject(js->ctx);
    scheduled->called = true;
    ph_js_call(js, value_of(scheduled->callback), self, scheduled->argument_count,
               scheduled->arguments);
    if (scheduled->last_call)
        ph_js_scheduled_clear(js->ctx, scheduled);
    else if (!ph_task_active(&scheduled->timer.task))
        unpin(js, scheduled);
    JS_FreeValue(js->ctx, self);
    JS_FreeValue(js->ctx, object);
}

struct ph_js_scheduled *ph_js_scheduled_new(JSContext *ctx, JSValueConst prototype,
                                            JSValueConst callback, int argc, JSValueConst *argv)
{
    if (!JS_IsFunction(ctx, callback)) {
        ph_js_throw_type(ctx, "callback", "function", callback);
        return NULL;
    }
    JSValue bound = ph_js_bound(ctx, callback);
    if (!JS_IsObject(bound))
        return NULL; /* it threw */
    uint16_t count = argc > 0 ? (uint16_t)argc : 0;
    JSValue object = ph_engine_new_with_payload(
        ctx, prototype, class_id, sizeof(struct ph_js_scheduled) + count * sizeof(*argv));
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(object);
    if (!scheduled) {
        JS_FreeValue(ctx, bound);
        return NULL;
    }

    *scheduled = (struct ph_js_scheduled){
        .callback = JS_VALUE_GET_PTR(bound),
        .argument_count = count,
        .pinned = true,
        .passes_self = !JS_IsUndefined(prototype),
    };
    for (int i = 0; i < count; i++)
        scheduled->arguments[i] = JS_DupValue(ctx, argv[i]);
    ph_task_init(&scheduled->timer.task, run, JS_VALUE_GET_PTR(object));
    return scheduled;
}

struct ph_js_scheduled *ph_js_timer_new(JSContext *ctx, JSValueConst prototype,
                                        JSValueConst callback, int argc, JSValueConst *argv,
                                        double milliseconds, bool repeats)
{
    struct ph_js *js = ph_js_of(ctx);
    struct ph_js_scheduled *scheduled = ph_js_scheduled_new(ctx, prototype, callback, argc, argv);
    if (!scheduled)
        return NULL;
    double longest = (double)(UINT64_MAX / 2);
    double delay = milliseconds > 0 ? milliseconds * (double)PH_MS : 0;
    ph_timer_init(&scheduled->timer, run, scheduled->timer.task.data);
    if ((repeats ? ph_timer_repeat : ph_timer_start)(
            js->loop, &scheduled->timer, (uint64_t)(delay < longest ? delay : longest)) == 0)
        return scheduled;
    unpin(js, scheduled);
    JS_ThrowOutOfMemory(ctx);
    return NULL;
}

JSValue ph_js_scheduled_value(JSContext *ctx, const struct ph_js_scheduled *scheduled)
{
    return scheduled ? JS_DupValue(ctx, value_of(scheduled->timer.task.data)) : JS_EXCEPTION;
}

JSValue ph_js_scheduled_id(JSContext *ctx, struct ph_js_scheduled *scheduled)
{
    struct ph_js *js = ph_js_of(ctx);
    if (!scheduled)
        return JS_EXCEPTION;
    if (!scheduled->id) {
        scheduled->id = js->last_id = js->last_id % INT32_MAX + 1;
        if (scheduled->pinned && publish_id(js, scheduled) < 0)
            return JS_EXCEPTION;
    }
    return JS_NewUint32(ctx, scheduled->id);
}

struct ph_js_scheduled *ph_js_scheduled_of(JSValueConst value)
{
    return ph_engine_payload(value, class_id);
}

struct ph_js_scheduled *ph_js_scheduled_find(JSContext *ctx, uint32_t id)
{
    JSValue table = ph_js_of(ctx)->scheduled_by_id;
    JSValue object = JS_IsObject(table) ? JS_GetPropertyUint32(ctx, table, id) : JS_UNDEFINED;
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(object);
    JS_FreeValue(ctx, object);
    return scheduled;
}

JSValueConst ph_js_scheduled_callback(const struct ph_task *task)
{
    const struct ph_js_scheduled *scheduled =
        task->callback == run ? ph_js_scheduled_of(value_of(task->data)) : NULL;
    return scheduled && scheduled->callback ? ph_js_unbound(value_of(scheduled->callback))
                                            : JS_UNDEFINED;
}

int ph_js_scheduled_refresh(JSContext *ctx, struct ph_js_scheduled *scheduled)
{
    struct ph_js *js = ph_js_of(ctx);
    if (!scheduled->callback || !is_timer(scheduled))
        return 0;
    if (ph_timer_restart(js->loop, &scheduled->timer) < 0) {
        JS_ThrowOutOfMemory(ctx);
        return -1;
    }
    if (scheduled->pinned)
        return 0;
    /* As in Node, a timer that has ended begins again in the async context of this call. */
    JSValue former = value_of(scheduled->callback);
    JSValue callback = ph_js_in_context(ctx, ph_js_unbound(former));
    if (JS_IsException(callback)) {
        stop(js->loop, scheduled);
        return -1;
    }
    scheduled->callback = JS_VALUE_GET_PTR(callback);
    JS_FreeValue(ctx, former);
    scheduled->pinned = true;
    JS_DupValue(ctx, value_of(scheduled->timer.task.data));
    return scheduled->id && publish_id(js, scheduled) < 0 ? -1 : 0;
}

void ph_js_scheduled_clear(JSContext *ctx, struct ph_js_scheduled *scheduled)
{
    struct ph_js *js = ph_js_of(ctx);
    void *callback = scheduled->callback;
    if (!callback)
        return;
    stop(js->loop, scheduled);
    scheduled->callback = NULL;
    unpin(js, scheduled);
    JS_FreeValue(ctx, value_of(callback));
}

/* ---- Methods ---- */

enum method { REF, UNREF, HAS_REF, CLOSE };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc, (void)argv;
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(self);
    if (!scheduled)
        return method == HAS_REF ? JS_NewBool(ctx, false) : JS_DupValue(ctx, self);
    struct ph_task *task = &scheduled->timer.task;
    if (method == HAS_REF)
        return JS_NewBool(ctx, ph_has_ref(task) && (is_timer(scheduled) || ph_task_active(task)));
    if (method == CLOSE)
        ph_js_scheduled_clear(ctx, scheduled);
    else
        (method == REF ? ph_ref : ph_unref)(ph_js_of(ctx)->loop, task);
    return JS_DupValue(ctx, self);
}

int ph_js_scheduled_class(JSContext *ctx)
{
    static const JSClassDef definition = {"Scheduled", .finalizer = finalize, .gc_mark = mark};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("ref", 0, call_method, REF),
        JS_CFUNC_MAGIC_DEF("unref", 0, call_method, UNREF),
        JS_CFUNC_MAGIC_DEF("hasRef", 0, call_method, HAS_REF),
        JS_CFUNC_MAGIC_DEF("close", 0, call_method, CLOSE),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods));
}

JSValue ph_js_scheduled_prototype(JSContext *ctx)
{
    return JS_GetClassProto(ctx, class_id);
}
