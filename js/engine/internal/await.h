/* Async functions, and `await` in them and in async generators. */

/* Has `job` queued once `value` is settled. Returns -1, with the job in no list, if it threw. */
static PH_ALWAYS_INLINE int ph_await(JSContext *ctx, struct ph_job *job, JSValueConst value)
{
    if (ph_promise_data(value)) {
        JSValue constructor = JS_GetProperty(ctx, value, JS_ATOM_constructor);
        bool plain = object_or_null(constructor) == JS_VALUE_GET_OBJ(ctx->promise_ctor);
        JS_FreeValue(ctx, constructor);
        if (plain)
            ph_subscribe(ctx, value, job);
        if (plain || JS_IsException(constructor))
            return plain ? 0 : -1;
    }
    JSValue then = ph_then_of(ctx, value);
    if (JS_IsUndefined(then)) {
        ph_job_queue(ctx, job, js_dup(value), false);
        return 0;
    }
    JSValue promise = ph_promise_new(ctx);
    if (JS_IsException(promise)) {
        JS_FreeValue(ctx, then);
        return -1;
    }
    ph_follow(ctx, promise, value, then);
    ph_subscribe(ctx, promise, job);
    JS_FreeValue(ctx, promise);
    return 0;
}

/*
 * The interpreter has left a function before its `await` or `return` is acted on. Its frame goes
 * back on the stack for that time, so that errors and the observer are given its line.
 */
static inline void ph_push_frame(JSRuntime *rt, JSStackFrame *frame)
{
    frame->prev_frame = rt->current_stack_frame;
    rt->current_stack_frame = frame;
}

static inline void ph_pop_frame(JSRuntime *rt)
{
    rt->current_stack_frame = rt->current_stack_frame->prev_frame;
}

/* Whoever calls or wakes a function, its promises are those of its own realm. */
static inline JSContext *ph_realm_of(JSValueConst function)
{
    return JS_VALUE_GET_OBJ(function)->u.func.function_bytecode->realm;
}

/* ---- Async functions ---- */

/* The operand of the `await` or `return` at which the function stopped. */
static inline JSValue ph_take_operand(JSStackFrame *frame)
{
    JSValue value = frame->cur_sp[-1];
    frame->cur_sp[-1] = JS_UNDEFINED;
    return value;
}

static PH_ALWAYS_INLINE int ph_suspend(JSContext *ctx, JSAsyncFunctionData *function)
{
    JSValue value = ph_take_operand(&function->func_state.frame);
    JS_REF_COUNT(function)++;
    ph_job_init(ctx->rt, &function->job, PH_JOB_AWAIT);
    int status = ph_await(ctx, &function->job, value);
    if (status < 0)
        ph_job_discard(ctx->rt, &function->job);
    JS_FreeValue(ctx, value);
    return status;
}

/* Runs it to its next `await` or its end. Returns -1 for an exception that nothing may catch. */
static PH_ALWAYS_INLINE int ph_step(JSContext *ctx, JSAsyncFunctionData *function)
{
    JSAsyncFunctionState *state = &function->func_state;
    for (;;) {
        JSValue stop = async_func_resume(ctx, state);
        ctx = ph_realm_of(state->frame.cur_func);
        bool awaits = JS_VALUE_GET_TAG(stop) == JS_TAG_INT;
        ph_push_frame(ctx->rt, &state->frame);
        int status = awaits
                         ? ph_suspend(ctx, function)
                         : ph_deliver(ctx, function->resolving_funcs,
                                      JS_IsException(stop) ? stop : ph_take_operand(&state->frame));
        ph_pop_frame(ctx->rt);
        if (!awaits)
            js_async_function_terminate(ctx->rt, function);
        if (!awaits || status == 0)
            return status;
        state->throw_flag = true;
    }
}

/* Takes over `value`. */
static inline int ph_resume(JSContext *ctx, JSAsyncFunctionData *function, JSValue value,
                            bool rejected)
{
    function->func_state.throw_flag = rejected;
    if (rejected)
        JS_Throw(ctx, value);
    else
        function->func_state.frame.cur_sp[-1] = value;
    return ph_step(ctx, function);
}

static JSValue ph_call_async(JSContext *ctx, JSValueConst callee, JSValueConst self, int argc,
                             JSValueConst *argv)
{
    JSValue promise = ph_promise_new(ph_realm_of(callee));
    JSAsyncFunctionData *function =
        JS_IsException(promise) ? NULL : js_malloc(ctx, sizeof(*function));
    if (!function || async_func_init(ctx, &function->func_state, callee, self, argc, argv) < 0) {
        js_free(ctx, function);
        JS_FreeValue(ctx, promise);
        return JS_EXCEPTION;
    }
    JS_REF_COUNT(function) = 1;
    function->is_active = true;
    function->func_state.throw_flag = false;
    function->func_state.frame.cur_gc_obj = &function->header;
    function->resolving_funcs[0] = js_dup(promise); /* as in a reaction's targets */
    function->resolving_funcs[1] = JS_UNDEFINED;
    add_gc_object(ctx->rt, &function->header, JS_GC_OBJ_TYPE_ASYNC_FUNCTION);

    int status = ph_step(ctx, function);
    js_async_function_free(ctx->rt, function);
    if (status == 0)
        return promise;
    JS_FreeValue(ctx, promise);
    return JS_EXCEPTION;
}

/* ---- Async generators ---- */

static int ph_generator_await(JSContext *ctx, JSAsyncGeneratorData *generator, JSValueConst value)
{
    ctx = ph_realm_of(generator->func_state.frame.cur_func);
    ph_push_frame(ctx->rt, &generator->func_state.frame);
    struct ph_generator_await *await = ph_job_new(ctx, sizeof(*await), PH_JOB_GENERATOR_AWAIT);
    int status = -1;
    if (await) {
        await->generator = js_dup(JS_MKPTR(JS_TAG_OBJECT, generator->generator));
        if ((status = ph_await(ctx, &await->job, value)) < 0)
            ph_job_discard(ctx->rt, &await->job);
    }
    ph_pop_frame(ctx->rt);
    return status;
}
