/* native:node_timers: setTimeout, setInterval and setImmediate, with Node's objects. */
#include "js/host/scheduled.h"
#include "phases/phases.h"

/* Lets warnings.js say what it makes of a delay that had to be replaced by 1. */
static int warn_of_delay(JSContext *ctx, double delay)
{
    JSValue number = JS_NewFloat64(ctx, delay);
    JSValue result = ph_js_call_builtin(ctx, "node/timers/warnings.js", "warnOfDelay", 1, &number);
    return JS_IsException(result) ? -1 : 0;
}

static JSValue set_timer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                         int repeats)
{
    (void)self;
    double delay = 1;
    if (!JS_IsUndefined(argv[1]) && JS_IsFunction(ctx, argv[0]) &&
        JS_ToFloat64(ctx, &delay, argv[1]) < 0)
        return JS_EXCEPTION;
    if (!(delay >= 0 && delay <= INT32_MAX)) {
        if (warn_of_delay(ctx, delay) < 0)
            return JS_EXCEPTION;
        delay = 1;
    }
    return ph_js_scheduled_value(ctx, ph_js_timer_new(ctx, ph_js_of(ctx)->timeout_prototype,
                                                      argv[0], argc - 2, argv + 2, delay, repeats));
}

static JSValue set_immediate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    struct ph_js *js = ph_js_of(ctx);
    struct ph_js_scheduled *immediate =
        ph_js_scheduled_new(ctx, js->immediate_prototype, argv[0], argc - 1, argv + 1);
    if (immediate)
        ph_immediate(js->loop, &immediate->timer.task);
    return ph_js_scheduled_value(ctx, immediate);
}

static JSValue clear(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int timer)
{
    (void)self, (void)argc;
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(argv[0]);
    if (timer && (JS_IsNumber(argv[0]) || JS_IsString(argv[0]))) {
        double id;
        if (JS_ToFloat64(ctx, &id, argv[0]) < 0)
            return JS_EXCEPTION;
        if (id >= 1 && id <= INT32_MAX && id == (uint32_t)id)
            scheduled = ph_js_scheduled_find(ctx, (uint32_t)id);
    }
    if (scheduled && (scheduled->timer.task.kind == PH_KIND_TIMER) == timer)
        ph_js_scheduled_clear(ctx, scheduled);
    return JS_UNDEFINED;
}

static struct ph_js_scheduled *receiver(JSContext *ctx, JSValueConst self)
{
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(self);
    if (!scheduled)
        JS_ThrowTypeError(ctx, "not a Timeout");
    return scheduled;
}

static JSValue refresh(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    struct ph_js_scheduled *timeout = receiver(ctx, self);
    return !timeout || ph_js_scheduled_refresh(ctx, timeout) < 0 ? JS_EXCEPTION
                                                                 : JS_DupValue(ctx, self);
}

/*
 * Node 10 moves the timer to a handle of its own, which a timeout closes when it fires. So unref()
 * ends a timeout that has fired before, and revives an interval that an exception had ended.
 */
static JSValue unref_and_move(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    struct ph_js_scheduled *timeout = receiver(ctx, self);
    if (!timeout)
        return JS_EXCEPTION;
    struct ph_loop *loop = ph_js_of(ctx)->loop;
    struct ph_timer *timer = &timeout->timer;
    bool moves = timeout->callback && !(timer->task.flags & PH_TIMER_ALONE);
    bool repeats = timer->task.flags & PH_TASK_REPEATS;
    if (moves && !repeats && timeout->called) {
        ph_timers_read_ms(loop);
        ph_js_scheduled_clear(ctx, timeout);
    } else if (moves && !ph_task_active(&timer->task)) {
        uint64_t deadline = timer->deadline;
        if (ph_js_scheduled_refresh(ctx, timeout) < 0)
            return JS_EXCEPTION;
        timer->deadline = deadline;
    }
    timeout->last_call |= moves && !repeats;
    ph_unref(loop, &timer->task);
    return JS_DupValue(ctx, self);
}

static JSValue to_number(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    return ph_js_scheduled_id(ctx, receiver(ctx, self));
}

/* Libraries use these fields of Node's, though they are not documented. */
enum field { DESTROYED, CALLBACK, DELAY, REPEAT };

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    const struct ph_js_scheduled *scheduled = ph_js_scheduled_of(self);
    if (!scheduled)
        return JS_UNDEFINED;
    const struct ph_task *task = &scheduled->timer.task;
    if (field == DESTROYED)
        return JS_NewBool(ctx,
                          task->kind == PH_KIND_TIMER ? !scheduled->pinned : !ph_task_active(task));
    if (field == CALLBACK)
        return scheduled->callback ? JS_DupValue(ctx, ph_js_scheduled_callback(task)) : JS_NULL;
    if (field == REPEAT && !(task->flags & PH_TASK_REPEATS))
        return JS_NULL;
    if (field == DELAY && !scheduled->callback)
        return JS_NewInt32(ctx, -1);
    return JS_NewFloat64(ctx, (double)ph_timer_delay(&scheduled->timer) / (double)PH_MS);
}

static JSValue set_field(JSContext *ctx, JSValueConst self, JSValueConst value, int field)
{
    double delay = 0;
    if (field != CALLBACK && JS_ToFloat64(ctx, &delay, value) < 0)
        return JS_EXCEPTION;
    struct ph_js_scheduled *scheduled = ph_js_scheduled_of(self);
    if (!scheduled || !scheduled->callback)
        return JS_UNDEFINED;
    struct ph_timer *timer = &scheduled->timer;
    if (field == CALLBACK && JS_IsFunction(ctx, value)) {
        JSValue former = JS_MKPTR(JS_TAG_OBJECT, scheduled->callback);
        scheduled->callback = JS_VALUE_GET_PTR(JS_DupValue(ctx, value));
        JS_FreeValue(ctx, former);
    } else if (field == CALLBACK || (field == DELAY && delay < 0)) {
        ph_js_scheduled_clear(ctx, scheduled);
    } else if (field == REPEAT && !(delay > 0)) {
        scheduled->last_call = true;
    } else if (scheduled->pinned && timer->task.kind == PH_KIND_TIMER) {
        bool repeats = field == REPEAT || timer->task.flags & PH_TASK_REPEATS;
        uint64_t wait = (uint64_t)((delay >= 1 && delay <= INT32_MAX ? delay : 1) * (double)PH_MS);
        if ((repeats ? ph_timer_repeat : ph_timer_start)(ph_js_of(ctx)->loop, timer, wait) < 0)
            return JS_ThrowOutOfMemory(ctx);
    }
    return JS_UNDEFINED;
}

static JSValue refuse_construction(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return JS_ThrowTypeError(ctx, "Illegal constructor");
}

static JSValue new_prototype(JSContext *ctx, const char *name, const JSCFunctionListEntry *members,
                             size_t count)
{
    JSValue parent = ph_js_scheduled_prototype(ctx);
    JSValue prototype = JS_NewObjectProto(ctx, parent);
    JSValue constructor =
        JS_NewCFunction2(ctx, refuse_construction, name, 0, JS_CFUNC_constructor, 0);
    if (!JS_IsException(prototype) && !JS_IsException(constructor)) {
        JS_SetPropertyFunctionList(ctx, prototype, members, (int)count);
        JS_SetConstructor(ctx, constructor, prototype);
    }
    JS_FreeValue(ctx, constructor);
    JS_FreeValue(ctx, parent);
    return prototype;
}

static const JSCFunctionListEntry timeout_members[] = {
    JS_CFUNC_DEF("refresh", 0, refresh),
    JS_CFUNC_DEF("[Symbol.toPrimitive]", 0, to_number),
    JS_CGETSET_MAGIC_DEF("_destroyed", get_field, NULL, DESTROYED),
    JS_CGETSET_MAGIC_DEF("_onTimeout", get_field, set_field, CALLBACK),
    JS_CGETSET_MAGIC_DEF("_idleTimeout", get_field, set_field, DELAY),
    JS_CGETSET_MAGIC_DEF("_repeat", get_field, set_field, REPEAT),
};

static const JSCFunctionListEntry moving_timeout_members[] = {
    JS_CFUNC_DEF("unref", 0, unref_and_move),
};

static const JSCFunctionListEntry immediate_members[] = {
    JS_CGETSET_MAGIC_DEF("_destroyed", get_field, NULL, DESTROYED),
    JS_CGETSET_MAGIC_DEF("_onImmediate", get_field, set_field, CALLBACK),
};

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("setTimeout", 2, set_timer, false),
    JS_CFUNC_MAGIC_DEF("setInterval", 2, set_timer, true),
    JS_CFUNC_DEF("setImmediate", 1, set_immediate),
    JS_CFUNC_MAGIC_DEF("clearTimeout", 1, clear, true),
    JS_CFUNC_MAGIC_DEF("clearInterval", 1, clear, true),
    JS_CFUNC_MAGIC_DEF("clearImmediate", 1, clear, false),
};

PH_JS_NATIVE(node_timers)
{
    struct ph_js *js = ph_js_of(ctx);
    if (ph_js_scheduled_class(ctx) < 0)
        return JS_EXCEPTION;
    js->timeout_prototype =
        new_prototype(ctx, "Timeout", timeout_members, PH_COUNT(timeout_members));
    js->immediate_prototype =
        new_prototype(ctx, "Immediate", immediate_members, PH_COUNT(immediate_members));
    if (JS_IsException(js->timeout_prototype) || JS_IsException(js->immediate_prototype))
        return JS_EXCEPTION;
    if (js->loop->mode->timer_unref)
        JS_SetPropertyFunctionList(ctx, js->timeout_prototype, moving_timeout_members,
                                   PH_COUNT(moving_timeout_members));
    JSValue timers = ph_js_object(ctx, exports, PH_COUNT(exports));
    if (!JS_IsException(timers)) {
        JS_SetPropertyStr(ctx, timers, "timeouts", JS_DupValue(ctx, js->timeout_prototype));
        JS_SetPropertyStr(ctx, timers, "immediates", JS_DupValue(ctx, js->immediate_prototype));
    }
    return timers;
}
