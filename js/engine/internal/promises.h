/*
 * Resolving promises and reacting to them. The steps and their order are the specification's, but
 * functions and promises that no script could see are not made.
 */

static inline JSPromiseData *ph_promise_data(JSValueConst value)
{
    bool is_promise = JS_IsObject(value) && JS_VALUE_GET_OBJ(value)->class_id == JS_CLASS_PROMISE;
    return is_promise ? JS_VALUE_GET_OBJ(value)->u.promise_data : NULL;
}

/* One list serves for both outcomes. */
static inline struct list_head *ph_reactions(JSPromiseData *promise)
{
    return &promise->promise_reactions[0];
}

static_assert(sizeof(JSPromiseData) <= PH_PROMISE_DATA_SIZE, "it lies in its object");
static_assert(sizeof(JSPromiseFunctionData) <= PH_RESOLVER_DATA_SIZE, "it lies in its object");

static JSValue ph_promise_new(JSContext *ctx)
{
    JSShape *shape = ctx->common_shapes[PH_SHAPE_PROMISE];
    JSValue promise = shape ? ph_new_object(ctx, js_dup_shape(shape), JS_CLASS_PROMISE, NULL)
                            : JS_NewObjectClass(ctx, JS_CLASS_PROMISE);
    if (JS_IsException(promise))
        return promise;
    JSPromiseData *data = JS_VALUE_GET_OBJ(promise)->u.promise_data = ph_data_behind(promise);
    data->promise_state = JS_PROMISE_PENDING;
    data->is_handled = false;
    data->promise_result = JS_UNDEFINED;
    init_list_head(ph_reactions(data));
    return promise;
}

static inline void ph_queue_outcome(JSContext *ctx, struct ph_job *job, const JSPromiseData *data)
{
    ph_job_queue(ctx, job, js_dup(data->promise_result),
                 data->promise_state == JS_PROMISE_REJECTED);
}

static void ph_trigger_reactions(JSContext *ctx, JSValueConst promise)
{
    JSPromiseData *data = ph_promise_data(promise);
    while (!list_empty(ph_reactions(data)))
        ph_queue_outcome(ctx, ph_jobs_shift(ph_reactions(data)), data);
}

static inline void ph_subscribe(JSContext *ctx, JSValueConst promise, struct ph_job *job)
{
    JSPromiseData *data = ph_promise_data(promise);
    PH_TOUCHING(ph_touch_subscription(promise));
    if (data->promise_state == JS_PROMISE_REJECTED)
        js_promise_set_handled(ctx, promise);
    data->is_handled = true;
    if (data->promise_state == JS_PROMISE_PENDING)
        list_add_tail(&job->link, ph_reactions(data));
    else
        ph_queue_outcome(ctx, job, data);
}

static int ph_add_reaction(JSContext *ctx, JSValueConst promise, JSValueConst *handlers,
                           JSValueConst *targets)
{
    struct ph_reaction *reaction = ph_job_new(ctx, sizeof(*reaction), PH_JOB_REACTION);
    if (!reaction)
        return -1;
    for (int i = 0; i < 2; i++) {
        reaction->handlers[i] =
            JS_IsFunction(ctx, handlers[i]) ? js_dup(handlers[i]) : JS_UNDEFINED;
        reaction->targets[i] = js_dup(targets[i]);
    }
    ph_subscribe(ctx, promise, &reaction->job);
    return 0;
}

/* ---- then ---- */

/* Whether `then` would make a plain Promise, and looking that up would run none of a script's code.
 */
static bool ph_has_plain_species(JSContext *ctx, JSValueConst promise)
{
    JSObject *object = JS_VALUE_GET_OBJ(promise), *class = JS_VALUE_GET_OBJ(ctx->promise_ctor);
    JSValueConst prototype = ctx->class_proto[JS_CLASS_PROMISE];
    JSValueConst constructor = ph_engine_peek(prototype, JS_ATOM_constructor);
    JSProperty *species;
    JSShapeProperty *entry = find_own_property(&species, class, JS_ATOM_Symbol_species);
    JSObject *getter =
        entry && (entry->flags & JS_PROP_TMASK) == JS_PROP_GETSET ? species->u.getset.getter : NULL;
    return object->shape->proto == JS_VALUE_GET_OBJ(prototype) &&
           !find_own_property1(object, JS_ATOM_constructor) && JS_IsObject(constructor) &&
           JS_VALUE_GET_OBJ(constructor) == class && getter &&
           getter->class_id == JS_CLASS_C_FUNCTION &&
           getter->u.cfunc.c_function.getter == js_get_this;
}

/* `then`, for a promise that has a plain species. */
static JSValue ph_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers)
{
    JSValue derived = ph_promise_new(ctx);
    if (JS_IsException(derived) ||
        ph_add_reaction(ctx, promise, handlers, (JSValueConst[]){derived, JS_UNDEFINED}) == 0)
        return derived;
    JS_FreeValue(ctx, derived);
    return JS_EXCEPTION;
}

/* ---- Resolving ---- */

static void ph_reject_with_exception(JSContext *ctx, JSValueConst promise)
{
    JSValue error = JS_GetException(ctx);
    fulfill_or_reject_promise(ctx, promise, error, true);
    JS_FreeValue(ctx, error);
}

static bool ph_is_builtin(JSValueConst value, JSCFunction *function)
{
    const JSObject *object = object_or_null(value);
    return object && object->class_id == JS_CLASS_C_FUNCTION &&
           object->u.cfunc.c_function.generic == function;
}

/* The job in which a promise calls the `then` of what it was resolved with. */
static JSValue ph_adopt_thenable(JSContext *ctx, int argc, JSValueConst *argv)
{
    JSValueConst promise = argv[0], thenable = argv[1], then = argv[2];
    if (!ph_is_builtin(then, js_promise_then) || !ph_promise_data(thenable) ||
        !ph_has_plain_species(ctx, thenable))
        return js_promise_resolve_thenable_job(ctx, argc, argv);
    if (ph_add_reaction(ctx, thenable, (JSValueConst[]){JS_UNDEFINED, JS_UNDEFINED},
                        (JSValueConst[]){promise, JS_UNDEFINED}) < 0)
        ph_reject_with_exception(ctx, promise);
    return JS_UNDEFINED;
}

/* A thenable's `then`, or an exception. Undefined for any other value. */
static inline JSValue ph_then_of(JSContext *ctx, JSValueConst value)
{
    if (!JS_IsObject(value))
        return JS_UNDEFINED;
    JSValue then = JS_GetProperty(ctx, value, JS_ATOM_then);
    if (JS_IsException(then) || JS_IsFunction(ctx, then))
        return then;
    JS_FreeValue(ctx, then);
    return JS_UNDEFINED;
}

/* Takes over `then`, which is what ph_then_of() gave for `thenable`. */
static void ph_follow(JSContext *ctx, JSValueConst promise, JSValueConst thenable, JSValue then)
{
    if (JS_IsException(then) ||
        ph_queue_native(ctx, ph_adopt_thenable, 3, (JSValueConst[]){promise, thenable, then}) < 0)
        ph_reject_with_exception(ctx, promise);
    JS_FreeValue(ctx, then);
}

/* What a promise's resolve or reject function does, the first time that one is called. */
static void ph_complete(JSContext *ctx, JSValueConst promise, JSValueConst value, bool rejected)
{
    JSValue then = rejected ? JS_UNDEFINED
                   : object_or_null(value) == JS_VALUE_GET_OBJ(promise)
                       ? JS_ThrowTypeError(ctx, "Chaining cycle detected for promise #<Promise>")
                       : ph_then_of(ctx, value);
    if (JS_IsUndefined(then))
        fulfill_or_reject_promise(ctx, promise, value, rejected);
    else
        ph_follow(ctx, promise, value, then);
}

static JSValue ph_completed_promise(JSContext *ctx, JSValueConst value, bool rejected)
{
    JSValue promise = ph_promise_new(ctx);
    if (!JS_IsException(promise))
        ph_complete(ctx, promise, value, rejected);
    return promise;
}

/* ---- Reacting ---- */

/* Passes on what a function returned or threw, and frees it. Returns -1 if that threw. */
static inline int ph_deliver(JSContext *ctx, const JSValue *targets, JSValue result)
{
    bool rejected = JS_IsException(result);
    if (rejected && JS_IsUncatchableError(ctx->rt->current_exception))
        return -1;
    JSValue value = rejected ? JS_GetException(ctx) : result, outcome = JS_UNDEFINED;
    if (ph_promise_data(targets[0]))
        ph_complete(ctx, targets[0], value, rejected);
    else if (!JS_IsUndefined(targets[rejected]))
        outcome = JS_Call(ctx, targets[rejected], JS_UNDEFINED, 1, vc(&value));
    JS_FreeValue(ctx, value);
    JS_FreeValue(ctx, outcome);
    return JS_IsException(outcome) ? -1 : 0;
}

/* Takes over `value`. */
static int ph_react(JSContext *ctx, struct ph_reaction *reaction, JSValue value, bool rejected)
{
    JSValueConst handler = reaction->handlers[rejected];
    if (JS_IsUndefined(handler))
        return ph_deliver(ctx, reaction->targets, rejected ? JS_Throw(ctx, value) : value);
    JSValue result = JS_Call(ctx, handler, JS_UNDEFINED, 1, vc(&value));
    JS_FreeValue(ctx, value);
    return ph_deliver(ctx, reaction->targets, result);
}
