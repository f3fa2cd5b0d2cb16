/*
 * AsyncDisposableStack's disposeAsync(), which waits as `await` does: one job for each resource
 * whose method returned, and one in all if there were only null ones.
 */

/* What one step hands to the next. */
enum {
    DISPOSAL_STACK,
    DISPOSAL_RESOLVE,
    DISPOSAL_REJECT,
    DISPOSAL_ERROR, /* JS_UNINITIALIZED while there is none */
    DISPOSAL_SLOTS
};

static JSValue resume_disposal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int rejected, JSValueConst *saved);

/* Takes `error`, which suppresses any earlier one. */
static void add_disposal_error(JSContext *ctx, JSValue *state, JSValue error)
{
    JSValue earlier = state[DISPOSAL_ERROR];
    if (!JS_IsUninitialized(earlier)) {
        JSValue both = js_new_suppressed_error(ctx, error, earlier);
        JS_FreeValue(ctx, error);
        JS_FreeValue(ctx, earlier);
        error = JS_IsException(both) ? JS_GetException(ctx) : both;
    }
    state[DISPOSAL_ERROR] = error;
}

static int await_disposal(JSContext *ctx, JSValue *state, JSValueConst value)
{
    JSValue promise = js_promise_resolve(ctx, ctx->promise_ctor, 1, &value, false);
    if (JS_IsException(promise))
        return -1;
    JSValue handlers[2];
    for (int i = 0; i < 2; i++)
        handlers[i] = JS_NewCFunctionData(ctx, resume_disposal, 1, i, DISPOSAL_SLOTS, vc(state));
    JSValueConst nobody[2] = {JS_UNDEFINED, JS_UNDEFINED};
    int failed = JS_IsException(handlers[0]) || JS_IsException(handlers[1]) ||
                 perform_promise_then(ctx, promise, vc(handlers), nobody);
    JS_FreeValue(ctx, handlers[0]);
    JS_FreeValue(ctx, handlers[1]);
    JS_FreeValue(ctx, promise);
    return -failed;
}

static JSValue call_disposer(JSContext *ctx, JSDisposableResource resource)
{
    bool is_method = resource.hint == JS_DISPOSE_HINT_SYNC;
    JSValue result = JS_Call(ctx, resource.method, is_method ? resource.value : JS_UNDEFINED,
                             resource.hint == JS_DISPOSE_HINT_ADOPT, vc(&resource.value));
    JS_FreeValue(ctx, resource.method);
    JS_FreeValue(ctx, resource.value);
    return result;
}

/* Goes on until it must wait, or has settled the promise. The caller frees the state's error. */
static JSValue continue_disposal(JSContext *ctx, JSValue *state, bool has_waited)
{
    JSDisposableStack *stack = JS_GetOpaque(state[DISPOSAL_STACK], JS_CLASS_ASYNC_DISPOSABLE_STACK);
    bool owes_a_job = false;
    while (stack->resource_count > 0 || owes_a_job) {
        JSValue result = JS_UNDEFINED;
        if (stack->resource_count == 0) {
            owes_a_job = false;
        } else if (JS_IsUndefined(stack->resources[--stack->resource_count].method)) {
            owes_a_job = !has_waited;
            continue;
        } else {
            result = call_disposer(ctx, stack->resources[stack->resource_count]);
        }
        bool waits = !JS_IsException(result) && await_disposal(ctx, state, result) == 0;
        JS_FreeValue(ctx, result);
        if (waits)
            return JS_UNDEFINED;
        if (JS_IsUncatchableError(ctx->rt->current_exception))
            return JS_EXCEPTION;
        add_disposal_error(ctx, state, JS_GetException(ctx));
    }
    bool failed = !JS_IsUninitialized(state[DISPOSAL_ERROR]);
    JSValueConst outcome = failed ? state[DISPOSAL_ERROR] : JS_UNDEFINED;
    return JS_Call(ctx, state[DISPOSAL_RESOLVE + failed], JS_UNDEFINED, 1, &outcome);
}

static JSValue resume_disposal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int rejected, JSValueConst *saved)
{
    (void)self;
    (void)argc;
    JSValue state[DISPOSAL_SLOTS];
    memcpy(state, saved, sizeof(state));
    js_dup(state[DISPOSAL_ERROR]);
    if (rejected)
        add_disposal_error(ctx, state, js_dup(argv[0]));
    JSValue result = continue_disposal(ctx, state, true);
    JS_FreeValue(ctx, state[DISPOSAL_ERROR]);
    return result;
}

static JSValue dispose_async(JSContext *ctx, JSValueConst object, JSDisposableStack *stack)
{
    JSValue state[DISPOSAL_SLOTS] = {
        [DISPOSAL_STACK] = unsafe_unconst(object),
        [DISPOSAL_ERROR] = JS_UNINITIALIZED,
    };
    JSValue promise = JS_NewPromiseCapability(ctx, &state[DISPOSAL_RESOLVE]);
    if (JS_IsException(promise))
        return promise;
    stack->disposed = true;
    JSValue result = continue_disposal(ctx, state, false);
    for (int i = DISPOSAL_RESOLVE; i < DISPOSAL_SLOTS; i++)
        JS_FreeValue(ctx, state[i]);
    bool failed = JS_IsException(result);
    JS_FreeValue(ctx, failed ? promise : result);
    return failed ? result : promise;
}
